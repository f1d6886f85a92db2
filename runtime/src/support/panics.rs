//! A panic in the user's code, as a value.

use std::any::Any;

/// The message that a caught panic carries.
pub(crate) fn message(payload: &(dyn Any + Send)) -> String {
    match (payload.downcast_ref::<&str>(), payload.downcast_ref::<String>()) {
        (Some(text), _) => (*text).to_owned(),
        (_, Some(text)) => text.clone(),
        _ => "(a panic that is not text)".to_owned(),
    }
}
