//! A real client, recorded against a server on loopback and replayed with the server gone.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use specmill::effects::{Effects, boundary, golden};
use specmill_tests::assert_mentions;
use specmill_tests::weather::{self, Headers, HttpError, Ureq, forecast};

use crate::Tape;

#[boundary(for = weather::Http)]
trait Http {
    fn get(&self, path: &str, headers: &Headers) -> Result<String, HttpError>;
}

#[golden("tests/traces/forecast.jsonl")]
fn forecasts_two_cities(effects: &Effects) -> Result<[String; 2], HttpError> {
    let http = HttpEffects::wrap_with(effects, || Ureq { base: start_server() });
    Ok([forecast(&http, TOKEN, "Oslo")?, forecast(&http, TOKEN, "Atlantis")?])
}

const TOKEN: &str = "t0ken-of-the-test";

/// A server that answers two requests, and is then gone.
fn start_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().take(2) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = match (request.contains(TOKEN), request.contains("city=Oslo")) {
                (false, _) => (401, ""),
                (true, true) => (200, "snow"),
                (true, false) => (404, ""),
            };
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    base
}

#[test]
fn it_records_against_the_server_and_replays_without_it() {
    let tape = Tape::new();
    let program = |effects: &Effects, base: &str, cities: [&str; 2]| {
        let http = HttpEffects::wrap(effects, Ureq { base: base.into() });
        cities.map(|city| forecast(&http, TOKEN, city).unwrap())
    };
    let (base, expected) = (start_server(), ["Oslo: snow", "Atlantis: unknown"]);
    tape.record(|effects| assert_eq!(program(effects, &base, ["Oslo", "Atlantis"]), expected));
    assert!(!tape.text().contains(TOKEN));

    tape.replay(|effects| assert_eq!(program(effects, &base, ["Oslo", "Atlantis"]), expected));
    let message = tape.divergence(|effects| drop(program(effects, &base, ["Bergen", "Oslo"])));
    assert_mentions(&message, &["seq 1", "city=Oslo", "city=Bergen"]);
    assert!(!message.contains(TOKEN));
}
