use std::future::pending;
use std::pin::Pin;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use specmill::effects::{Effects, boundary};
use specmill_tests::{assert_mentions, own_test};
use tokio::task::yield_now;
use tokio::time::timeout;

use crate::{Tape, fault_of, swallow};

#[boundary]
trait Native {
    async fn double(&mut self, n: u8) -> Result<u8, String>;
}

#[boundary(extend = NativeEffects)]
trait Spelt {
    fn sent(&self, text: &str) -> impl Future<Output = usize> + Send;
    fn boxed(&self, text: &str) -> Pin<Box<dyn Future<Output = usize> + Send + '_>>;
}

#[boundary(extend = NativeEffects)]
#[async_trait]
trait Above {
    async fn above(&self, text: &str) -> usize;
}

#[async_trait]
#[boundary(extend = NativeEffects)]
trait Below {
    async fn below(&self, text: &str) -> usize;
}

struct Real;

async fn later<T>(value: T) -> T {
    yield_now().await;
    value
}

impl Native for Real {
    async fn double(&mut self, n: u8) -> Result<u8, String> {
        later(n.checked_mul(2).ok_or("too large".into())).await
    }
}

impl Spelt for Real {
    async fn sent(&self, text: &str) -> usize {
        later(text.len()).await
    }

    fn boxed(&self, text: &str) -> Pin<Box<dyn Future<Output = usize> + Send + '_>> {
        Box::pin(later(text.len()))
    }
}

#[async_trait]
impl Above for Real {
    async fn above(&self, text: &str) -> usize {
        later(text.len()).await
    }
}

#[async_trait]
impl Below for Real {
    async fn below(&self, text: &str) -> usize {
        later(text.len()).await
    }
}

async fn program(mut world: impl Native + Spelt + Above + Below + Send + Sync + 'static) {
    assert_eq!([world.double(2).await, world.double(200).await], [Ok(4), Err("too large".into())]);
    let task = async move {
        [
            world.sent("a").await,
            world.boxed("ab").await,
            world.above("abc").await,
            world.below("").await,
        ]
    };
    assert_eq!(tokio::spawn(task).await.unwrap(), [1, 2, 3, 0]);
}

#[tokio::test]
async fn every_form_of_async_method_records_and_replays() {
    let tape = Tape::new();
    let effects = Effects::new().record_to(&tape.path);
    program(NativeEffects::wrap(&effects, Real)).await;
    effects.finish();
    let effects = Effects::replay(&tape.path);
    program(NativeEffects::new(&effects)).await;
    effects.finish();
}

#[tokio::test]
async fn a_future_that_is_never_awaited_is_no_call() {
    let tape = Tape::new();
    NativeEffects::wrap(&Effects::new().record_to(&tape.path), Real).sent("a").await;
    assert_mentions(
        &tape.divergence(|effects| drop(NativeEffects::new(effects).sent("a"))),
        &["1 unused record"],
    );
    NativeEffects::wrap(&Effects::new().record_to(&tape.path), Real).boxed("a").await;
    assert_mentions(
        &tape.divergence(|effects| drop(NativeEffects::new(effects).boxed("a"))),
        &["never awaited"],
    );
}

#[tokio::test]
async fn async_handlers_overlap_and_keep_the_order_in_which_their_calls_began() {
    let (send, receive) = tokio::sync::watch::channel(false);
    let effects = Effects::new().on_async("slow", move |_, input| {
        let mut receive = receive.clone();
        async move { Ok(receive.changed().await.map(|()| input).unwrap()) }
    });
    effects.on("quick", move |_, _| Ok(json!(send.send(true).is_ok())));
    let replies =
        tokio::join!(effects.call_async("slow", json!(1)), effects.call_async("quick", json!(2)));
    assert_eq!(replies, (Ok(json!(1)), Ok(json!(true))));
    assert_eq!(effects.calls()[0].name(), "slow");
    assert!(!effects.trace().contains("hosted"));

    swallow(&effects, "slow", json!(3));
    assert_mentions(&fault_of(&effects), &["`slow` has an async handler"]);
}

async fn timed_out() -> Tape {
    let tape = Tape::new();
    let effects = Effects::new().on_async("*", |_, _| pending()).record_to(&tape.path);
    assert!(
        timeout(Duration::from_millis(1), effects.call_async("slow", json!({}))).await.is_err()
    );
    effects.finish();
    tape
}

#[tokio::test]
async fn a_call_that_timed_out_does_so_again() {
    let effects = Effects::replay(&timed_out().await.path);
    assert!(
        timeout(Duration::from_millis(1), effects.call_async("slow", json!({}))).await.is_err()
    );
}

#[tokio::test]
#[ignore = "run by the next test"]
async fn waits_with_no_timeout() {
    let _ = Effects::replay(&timed_out().await.path).call_async("slow", json!({})).await;
}

#[test]
fn a_program_that_has_lost_its_timeout_fails_and_does_not_hang() {
    let test = own_test("asynchronous::waits_with_no_timeout").env("SPECMILL_TIMEOUT_MS", "20");
    test.run().exits(101).assert_stdout_contains("the recorded run gave up on `slow`");
}

#[tokio::test]
async fn a_run_cannot_end_in_the_middle_of_a_call() {
    let effects = Effects::new().on_async("*", |_, _| pending());
    let mut call = Box::pin(effects.call_async("slow", json!({})));
    assert!(timeout(Duration::ZERO, &mut call).await.is_err());
    assert_mentions(&fault_of(&effects), &["`slow` was still running"]);
}
