//! A small HTTP client. As an application would, it knows nothing of specmill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub type Headers = BTreeMap<String, String>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum HttpError {
    Status(u16),
    Unreachable(String),
}

/// The only way in which the application reaches the world.
pub trait Http {
    fn get(&self, path: &str, headers: &Headers) -> Result<String, HttpError>;
}

pub fn forecast(http: &impl Http, token: &str, city: &str) -> Result<String, HttpError> {
    let headers = Headers::from([("Authorization".into(), format!("Bearer {token}"))]);
    match http.get(&format!("/forecast?city={city}"), &headers) {
        Ok(sky) => Ok(format!("{city}: {sky}")),
        Err(HttpError::Status(404)) => Ok(format!("{city}: unknown")),
        Err(error) => Err(error),
    }
}

/// The real implementation.
pub struct Ureq {
    pub base: String,
}

impl Http for Ureq {
    fn get(&self, path: &str, headers: &Headers) -> Result<String, HttpError> {
        let mut request = ureq::get(format!("{}{path}", self.base)).config().proxy(None).build();
        for (name, value) in headers {
            request = request.header(name, value);
        }
        let body = request.call().and_then(|mut response| response.body_mut().read_to_string());
        body.map_err(|error| match error {
            ureq::Error::StatusCode(status) => HttpError::Status(status),
            error => HttpError::Unreachable(error.to_string()),
        })
    }
}
