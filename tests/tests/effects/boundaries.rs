use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use specmill::effects::{EffectError, Effects, boundary};
use specmill_tests::{assert_mentions, failure_of};

use crate::{Tape, fault_of};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum StoreError {
    Missing { name: String },
    Locked,
    Other(String),
}

type Stored<T> = Result<T, StoreError>;

#[cfg_attr(test, specmill::effects::boundary)]
trait Store {
    fn get(&self, name: &str) -> Result<u32, StoreError>;
    fn put(&mut self, name: &str, value: u32);
}

fn bump(store: &mut dyn Store, name: &str) -> Stored<u32> {
    let value = store.get(name)? + 1;
    store.put(name, value);
    store.get(name)
}

impl Store for BTreeMap<String, u32> {
    fn get(&self, name: &str) -> Stored<u32> {
        self.get(name).copied().ok_or_else(|| StoreError::Missing { name: name.into() })
    }

    fn put(&mut self, name: &str, value: u32) {
        self.insert(name.into(), value);
    }
}

#[test]
fn a_trait_runs_on_fakes() {
    let effects = Effects::new().returns("store.get", 41).returns("store.put", ());
    bump(&mut StoreEffects::new(&effects), "visits").unwrap();
    assert_eq!(effects.calls_to("store.put")[0].input(), &json!({"name": "visits", "value": 42}));

    effects.fails("store.get", EffectError::typed(&StoreError::Locked));
    assert_eq!(bump(&mut StoreEffects::new(&effects), "visits"), Err(StoreError::Locked));
}

#[test]
fn the_real_implementation_is_recorded_and_a_replay_gives_its_values_and_errors() {
    let program = |store: &mut dyn Store| {
        assert_eq!(bump(store, "a"), Ok(2));
        assert_eq!(bump(store, "b"), Err(StoreError::Missing { name: "b".into() }));
    };
    let tape = Tape::of(|effects| {
        program(&mut StoreEffects::wrap(effects, BTreeMap::from([("a".to_owned(), 1)])))
    });
    assert_eq!(
        tape.records()[4]["error"],
        json!({"type": "StoreError", "message": r#"{"Missing":{"name":"b"}}"#})
    );
    tape.replay(|effects| program(&mut StoreEffects::new(effects)));
    tape.replay(|effects| {
        program(&mut StoreEffects::wrap_with(effects, || -> BTreeMap<_, _> { panic!("made") }))
    });

    let message = tape.divergence(|effects| drop(bump(&mut StoreEffects::new(effects), "c")));
    assert_mentions(&message, &["seq 1", "`store.get` has another input", "at: /name"]);
}

#[test]
fn a_handler_overrides_one_method_of_the_real_implementation() {
    let effects = Effects::new().fails("store.get", EffectError::new("Locked", ""));
    let mut store = StoreEffects::wrap(&effects, BTreeMap::new());
    store.put("a", 1);
    assert_eq!(store.get("a"), Err(StoreError::Locked));
}

#[test]
fn an_answer_of_the_wrong_type_fails_even_if_the_panic_is_caught() {
    let effects = Effects::new().returns("store.get", "many");
    let message = failure_of(|| StoreEffects::new(&effects).get("a"));
    assert_mentions(&message, &["`store.get` gave an output that does not decode", "expected u32"]);
    assert_mentions(&fault_of(&effects), &["does not decode"]);
}

#[derive(Debug, PartialEq)]
struct Foreign(String);

impl Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[boundary(error = |error| Foreign(error.to_string()))]
trait Failing {
    fn io(&self) -> io::Result<()>;
    fn boxed(&self) -> Result<(), Box<dyn Error + Send + Sync>>;
    fn any(&self) -> anyhow::Result<()>;
    fn text(&self) -> Result<(), String>;
    fn aliased(&self) -> Stored<()>;
    fn foreign(&self) -> Result<(), Foreign>;
    fn ours(&self) -> Result<(), EffectError>;
}

struct Broken;

impl Failing for Broken {
    fn io(&self) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::NotFound, "no such file"))
    }
    fn boxed(&self) -> Result<(), Box<dyn Error + Send + Sync>> {
        Err("refused".into())
    }
    fn any(&self) -> anyhow::Result<()> {
        Err(anyhow::anyhow!("refused").context("connecting"))
    }
    fn text(&self) -> Result<(), String> {
        Err("refused".into())
    }
    fn aliased(&self) -> Stored<()> {
        Err(StoreError::Locked)
    }
    fn foreign(&self) -> Result<(), Foreign> {
        Err(Foreign("refused".into()))
    }
    fn ours(&self) -> Result<(), EffectError> {
        Err(EffectError::new("http", "refused"))
    }
}

#[test]
fn every_kind_of_error_comes_back() {
    let program = |world: &dyn Failing| {
        let error = world.io().unwrap_err();
        assert_eq!(
            (error.kind(), error.to_string()),
            (io::ErrorKind::NotFound, "no such file".into())
        );
        assert_eq!(world.boxed().unwrap_err().to_string(), "refused");
        assert_eq!(world.any().unwrap_err().to_string(), "connecting: refused");
        assert_eq!(world.text(), Broken.text());
        assert_eq!(world.aliased(), Broken.aliased());
        assert_eq!(world.foreign(), Broken.foreign());
        assert_eq!(world.ours(), Broken.ours());
    };
    let tape = Tape::of(|effects| program(&FailingEffects::wrap(effects, Broken)));
    tape.replay(|effects| program(&FailingEffects::new(effects)));
}

#[boundary(for = Store, name = GuardedStore, error = |error| StoreError::Other(error.to_string()))]
trait Store {
    fn get(&self, name: &str) -> Result<u32, StoreError>;
    fn put(&mut self, name: &str, value: u32);
}

#[test]
fn a_denial_reaches_the_program_as_its_own_error_or_stops_the_test() {
    let effects = Effects::new().allow(["nothing"]);
    let denial = "capability_denied: store.get is not granted";
    assert_eq!(GuardedStore::new(&effects).get("a"), Err(StoreError::Other(denial.into())));
    assert_eq!(
        FailingEffects::new(&effects).io().unwrap_err().kind(),
        io::ErrorKind::PermissionDenied
    );
    assert_mentions(&FailingEffects::new(&effects).text().unwrap_err(), &["capability_denied"]);

    assert_mentions(&failure_of(|| StoreEffects::new(&effects).get("a")), &[denial, "error = "]);
    assert_mentions(&fault_of(&effects), &["cannot return"]);
}

#[boundary(prefix = "", rename(now = "time.now"), provided(zone), types(Instant = u64))]
trait Clock: Send + Sync + fmt::Debug + Clone + 'static {
    type Instant;
    const TICKS: u8 = 60;

    fn now(&self) -> Self::Instant;
    fn r#type(&self, _unused: (), r#in: Option<&str>, _: u8) -> f32;
    fn close(self);
    #[cfg(any())]
    fn absent(&self) -> Missing;

    fn zone(&self) -> String {
        "UTC".into()
    }

    fn twice(&self) -> [Self::Instant; 2] {
        [self.now(), self.now()]
    }
}

#[boundary(extend = ClockEffects)]
trait FileIO<T> {
    fn write(&self, path: impl AsRef<Path>, label: impl Into<String>, line: impl Display, item: &T);
    fn read<P, U: Serialize + DeserializeOwned>(&self, path: P) -> Vec<U>
    where
        P: AsRef<Path>;
}

#[test]
fn names_options_and_generics() {
    fn program(world: impl Clock<Instant = u64> + FileIO<bool>) {
        assert_eq!(
            (world.twice(), world.zone(), world.r#type((), Some("a"), 1)),
            ([7, 7], "CET".into(), 0.1)
        );
        world.write("a.txt", 'x', 1.5, &true);
        assert_eq!(world.read::<_, u8>("a.txt"), [1]);
        world.close();
    }
    let effects = Effects::new().returns("*", ()).returns("time.now", 7).returns("zone", "CET");
    program(ClockEffects::new(&effects.returns("type", 0.1_f32).returns("*.read", [1])));
    let calls = Vec::from_iter(effects.calls().iter().map(|call| format!("{call:?}")));
    let expected = [
        "time.now({}) -> 7",
        "time.now({}) -> 7",
        r#"zone({}) -> "CET""#,
        r#"type({"arg2":1,"in":"a","unused":null}) -> 0.1"#,
        r#"file_io.write({"item":true,"label":"x","line":"1.5","path":"a.txt"}) -> null"#,
        r#"file_io.read({"path":"a.txt"}) -> [1]"#,
        "close({}) -> null",
    ];
    assert_eq!((calls, <ClockEffects>::TICKS), (expected.map(String::from).into(), 60));
}

macro_rules! declare {
    ($name:ident, $argument:ident: $of_type:ty) => {
        #[boundary]
        trait $name {
            fn keep(&self, $argument: $of_type) -> Option<f64>;
        }
    };
}

declare!(Grid, cells: BTreeMap<(u8, u8), u8>);

#[test]
fn an_argument_that_json_cannot_hold_is_named() {
    let effects = Effects::new();
    let message = failure_of(|| GridEffects::new(&effects).keep(BTreeMap::from([((0, 0), 1)])));
    assert_mentions(&message, &["`grid.keep` has an argument `cells`", "key must be a string"]);
    assert!(effects.try_finish().is_err());
}
