//! Requests to the server, with their timeout and retries.

use std::time::Duration;

use http::{Method, Request, Response, StatusCode};
use kube::Client;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::connection::{self, ConnectionOptions, Endpoint};
use super::error::{ClusterError, describe};

const MAX_TRIES: usize = 8;
const MAX_RETRY_SECONDS: u64 = 60;

pub struct Cluster {
    runtime: Runtime,
    transport: Transport,
    /// The server and the context, for saying which cluster this is.
    pub name: String,
    /// The context's namespace.
    pub namespace: String,
}

impl Cluster {
    pub fn connect(options: &ConnectionOptions) -> Result<Self, String> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| error.to_string())?;
        let Endpoint { mut config, name } = runtime.block_on(connection::endpoint(options))?;
        // Retries are ours: only 429 is worth one, and each try gets the whole timeout.
        config.default_retry = false;
        let namespace = config.default_namespace.clone();
        let client = runtime
            .block_on(async { Client::try_from(config) })
            .map_err(|error| format!("cannot log in to {name}: {}", describe(&error)))?;
        let timeout = options.timeout;
        Ok(Self {
            runtime,
            transport: Transport { client, timeout },
            name,
            namespace,
        })
    }

    pub(super) fn get(&self, path: &str) -> Result<Value, ClusterError> {
        self.runtime.block_on(self.transport.request(Method::GET, path, &[]))
    }

    pub(super) fn put(&self, path: &str, object: &Value) -> Result<Value, ClusterError> {
        let body = object.to_string();
        self.runtime
            .block_on(self.transport.request(Method::PUT, path, body.as_bytes()))
    }

    /// Asks for all paths at once. The answers come in the same order, with `None` for each that failed.
    pub(super) fn get_all(&self, paths: Vec<String>) -> impl Iterator<Item = Option<Value>> {
        let mut tasks = Vec::new();
        for path in paths {
            let transport = self.transport.clone();
            let request = async move { transport.request(Method::GET, &path, &[]).await };
            tasks.push(self.runtime.spawn(request));
        }
        tasks.into_iter().map(|task| self.runtime.block_on(task).ok()?.ok())
    }
}

#[derive(Clone)]
struct Transport {
    client: Client,
    timeout: Duration,
}

impl Transport {
    async fn request(&self, method: Method, path: &str, body: &[u8]) -> Result<Value, ClusterError> {
        let mut tries = 1;
        loop {
            let Ok(sent) = tokio::time::timeout(self.timeout, self.send(&method, path, body)).await else {
                let message = format!("the server did not answer within {} s", self.timeout.as_secs());
                return Err(ClusterError::Unreachable(message));
            };
            let response = sent.map_err(|error| ClusterError::Unreachable(describe(&error)))?;
            if response.status() != StatusCode::TOO_MANY_REQUESTS || tries == MAX_TRIES {
                return answer(&response);
            }
            tokio::time::sleep(retry_delay(&response)).await;
            tries += 1;
        }
    }

    async fn send(&self, method: &Method, path: &str, body: &[u8]) -> Result<Response<Vec<u8>>, kube::Error> {
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .body(body.to_vec().into())
            .map_err(kube::Error::HttpError)?;
        let (head, body) = self.client.send(request).await?.into_parts();
        Ok(Response::from_parts(head, body.collect_bytes().await?.into()))
    }
}

fn retry_delay(response: &Response<Vec<u8>>) -> Duration {
    let header = response.headers().get("Retry-After");
    let seconds = header.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(1).min(MAX_RETRY_SECONDS))
}

fn answer(response: &Response<Vec<u8>>) -> Result<Value, ClusterError> {
    let status = response.status();
    if status == StatusCode::UNAUTHORIZED {
        return Err(ClusterError::Unauthorized);
    }
    let body = serde_json::from_slice::<Value>(response.body());
    if status.is_success() {
        return body
            .map_err(|_| ClusterError::Unreachable("the answer is not JSON; is this a Kubernetes API server?".into()));
    }
    let message = match body.unwrap_or_default()["message"].as_str() {
        Some(message) => message.to_owned(),
        None => status.to_string(),
    };
    Err(ClusterError::Refused { status, message })
}

/// Text as one segment of a path, or one value of a query.
pub fn percent_encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The path of an API version.
pub fn version_path(api: &str) -> String {
    if api.contains('/') {
        format!("/apis/{api}")
    } else {
        format!("/api/{api}")
    }
}

/// The path of a resource's objects: those of one namespace, or all.
pub fn collection_path(api: &str, resource: &str, namespace: Option<&str>) -> String {
    let version = version_path(api);
    match namespace {
        Some(namespace) => format!("{version}/namespaces/{}/{resource}", percent_encoded(namespace)),
        None => format!("{version}/{resource}"),
    }
}
