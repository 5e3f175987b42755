//! The API server, reached as Helm would reach it. The only code that opens a connection.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use http::{Method, Request, StatusCode};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::Release;
use super::inventory::Listed;
use super::record::{Store, Stored};
use crate::catalog::Version;
use crate::settings::Discovery;

/// Records can be a MiB each, and a page is held whole.
const PAGE: usize = 50;
const MAX_TRIES: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("the server did not accept the login, which may have expired")]
    Unauthorized,
    #[error("{1}")]
    Refused(StatusCode, String),
    #[error("{0}")]
    Unreachable(String),
}

#[derive(Clone)]
struct Line {
    client: Client,
    timeout: Duration,
}

pub struct Cluster {
    runtime: Runtime,
    line: Line,
    /// The context and the server, for saying which cluster this is.
    pub name: String,
    pub namespace: String,
    /// For each version and kind: its resource, and whether it is namespaced.
    resources: HashMap<(String, String), (String, bool)>,
}

/// An error and its causes. Each is cut where it would start to quote a file or a plugin's output.
fn describe(error: &(dyn std::error::Error + 'static)) -> String {
    let mut parts: Vec<String> = Vec::new();
    for cause in std::iter::successors(Some(error), |error| error.source()) {
        let text = cause.to_string();
        let text = text
            .lines()
            .next()
            .unwrap_or_default()
            .split(": Output {")
            .next()
            .unwrap_or_default();
        if !parts.iter().any(|known| known.contains(text)) {
            parts.push(text.to_owned());
        }
    }
    parts.join(": ")
}

/// Helm's own variables, which stand above the kubeconfig.
fn apply_helm_environment(config: &mut Config) -> Result<(), String> {
    let variable = |name: &str| {
        std::env::var(format!("HELM_KUBE{name}"))
            .ok()
            .filter(|value| !value.is_empty())
    };
    if let Some(server) = variable("APISERVER") {
        config.cluster_url = server
            .parse()
            .map_err(|error| format!("HELM_KUBEAPISERVER is not an address: {error}"))?;
    }
    if let Some(token) = variable("TOKEN") {
        (
            config.auth_info.token,
            config.auth_info.exec,
            config.auth_info.auth_provider,
        ) = (Some(token.into()), None, None);
    }
    if let Some(file) = variable("CAFILE") {
        (config.root_cert_file, config.root_cert) = (Some(file.into()), None);
    }
    config.auth_info.impersonate = variable("ASUSER").or(config.auth_info.impersonate.take());
    config.auth_info.impersonate_groups = variable("ASGROUPS")
        .map(|groups| groups.split(',').map(str::to_owned).collect())
        .or(config.auth_info.impersonate_groups.take());
    config.tls_server_name = variable("TLS_SERVER_NAME").or(config.tls_server_name.take());
    config.accept_invalid_certs |=
        variable("INSECURE_SKIP_TLS_VERIFY").is_some_and(|flag| flag == "true" || flag == "1");
    Ok(())
}

async fn configuration(file: Option<&Path>, context: Option<&str>) -> Result<(Config, String), String> {
    let is_named =
        file.is_some() || context.is_some() || std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty());
    let kubeconfig = match file.map_or_else(Kubeconfig::read, Kubeconfig::read_from) {
        Ok(kubeconfig) => kubeconfig,
        Err(error) => {
            let given = std::env::var("HELM_KUBEAPISERVER")
                .ok()
                .and_then(|server| server.parse().ok())
                .map(Config::new);
            let fallback = (!is_named)
                .then(|| given.or_else(|| Config::incluster().ok()))
                .flatten();
            return fallback
                .map(|config| (config, "none".to_owned()))
                .ok_or_else(|| format!("no cluster: {}", describe(&error)));
        }
    };
    let name = context
        .map(str::to_owned)
        .or(kubeconfig.current_context.clone())
        .unwrap_or_default();
    let options = KubeConfigOptions {
        context: context.map(str::to_owned),
        ..KubeConfigOptions::default()
    };
    Ok((
        Config::from_custom_kubeconfig(kubeconfig, &options)
            .await
            .map_err(|error| format!("no cluster: {}", describe(&error)))?,
        name,
    ))
}

impl Line {
    async fn attempt(
        &self,
        method: &Method,
        path: &str,
        body: &[u8],
    ) -> Result<(http::response::Parts, Vec<u8>), kube::Error> {
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json");
        let (head, body) = self
            .client
            .send(request.body(body.to_vec().into()).map_err(kube::Error::HttpError)?)
            .await?
            .into_parts();
        Ok((head, body.collect_bytes().await?.into()))
    }

    async fn request(self, method: Method, path: String, body: Vec<u8>) -> Result<Value, ClusterError> {
        let mut tries = 1;
        loop {
            let late =
                |_| ClusterError::Unreachable(format!("the server did not answer within {} s", self.timeout.as_secs()));
            let answer = tokio::time::timeout(self.timeout, self.attempt(&method, &path, &body))
                .await
                .map_err(late)?;
            let (head, bytes) = answer.map_err(|error| ClusterError::Unreachable(describe(&error)))?;
            let value: Option<Value> = serde_json::from_slice(&bytes).ok();
            match head.status {
                StatusCode::TOO_MANY_REQUESTS if tries < MAX_TRIES => {
                    let asked = head
                        .headers
                        .get("Retry-After")
                        .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
                    tokio::time::sleep(Duration::from_secs(asked.unwrap_or(1).min(60))).await;
                    tries += 1;
                }
                StatusCode::UNAUTHORIZED => return Err(ClusterError::Unauthorized),
                status if status.is_success() => {
                    return value.ok_or_else(|| {
                        ClusterError::Unreachable("the answer is not JSON; is this a Kubernetes API server?".into())
                    });
                }
                status => {
                    return Err(ClusterError::Refused(
                        status,
                        value
                            .as_ref()
                            .and_then(|value| value["message"].as_str())
                            .map_or_else(|| status.to_string(), str::to_owned),
                    ));
                }
            }
        }
    }
}

fn encoded(text: &str) -> String {
    text.bytes()
        .map(|byte| {
            if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        })
        .collect()
}

fn root_of(api: &str) -> String {
    if api.contains('/') {
        format!("/apis/{api}")
    } else {
        format!("/api/{api}")
    }
}

impl Cluster {
    pub fn connect(file: Option<&Path>, context: Option<&str>, timeout: Duration) -> Result<Self, String> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| error.to_string())?;
        let (mut config, context) = runtime.block_on(configuration(file, context))?;
        apply_helm_environment(&mut config)?;
        // Retries are ours: only 429 is worth one, and each try gets the whole timeout.
        config.default_retry = false;
        let server = format!(
            "{}:{}",
            config.cluster_url.host().unwrap_or_default(),
            config.cluster_url.port_u16().unwrap_or(443)
        );
        let (name, namespace) = (
            format!("{server} (context {context})"),
            config.default_namespace.clone(),
        );
        let client = runtime
            .block_on(async { Client::try_from(config) })
            .map_err(|error| format!("cannot log in to {name}: {}", describe(&error)))?;
        Ok(Self {
            runtime,
            line: Line { client, timeout },
            name,
            namespace,
            resources: HashMap::new(),
        })
    }

    fn get(&self, path: String) -> Result<Value, ClusterError> {
        self.runtime
            .block_on(self.line.clone().request(Method::GET, path, Vec::new()))
    }

    /// The server's version, and what it serves.
    pub fn discover(&mut self) -> Result<(Option<Version>, Discovery), ClusterError> {
        let version = self.get("/version".into())?["gitVersion"]
            .as_str()
            .and_then(|version| version.parse().ok());
        let groups = self.get("/apis".into())?;
        let listed = groups["groups"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(|group| group["versions"].as_array().into_iter().flatten());
        let apis: Vec<&str> = std::iter::once("v1")
            .chain(listed.filter_map(|version| version["groupVersion"].as_str()))
            .collect();
        let asked: Vec<_> = apis
            .iter()
            .map(|api| {
                self.runtime
                    .spawn(self.line.clone().request(Method::GET, root_of(api), Vec::new()))
            })
            .collect();
        let mut discovery = Discovery::default();
        for (api, answer) in apis.into_iter().zip(asked) {
            let Ok(Ok(answer)) = self.runtime.block_on(answer) else {
                discovery.unanswered.insert(api.to_owned());
                continue;
            };
            for resource in answer["resources"].as_array().into_iter().flatten() {
                let Some((name, kind)) = resource["name"]
                    .as_str()
                    .zip(resource["kind"].as_str())
                    .filter(|(name, _)| !name.contains('/'))
                else {
                    continue;
                };
                self.resources.insert(
                    (api.to_owned(), kind.to_owned()),
                    (name.to_owned(), resource["namespaced"] == true),
                );
                discovery.add(api, kind);
            }
        }
        Ok((version, discovery))
    }

    /// Hands over the releases of one store, a page's worth at a time.
    pub fn releases(
        &self,
        store: Store,
        namespace: Option<&str>,
        name: Option<&str>,
        each: &mut dyn FnMut(Vec<Release>),
    ) -> Result<(), ClusterError> {
        let scope = namespace
            .map(|namespace| format!("/namespaces/{}", encoded(namespace)))
            .unwrap_or_default();
        let selector = encoded(&format!(
            "owner=helm{}",
            name.map(|name| format!(",name={name}")).unwrap_or_default()
        ));
        let (mut open, mut token) = (BTreeMap::<(String, String), Vec<Stored>>::new(), String::new());
        loop {
            let mut page = self.get(format!(
                "/api/v1{scope}/{}?labelSelector={selector}&limit={PAGE}&continue={}",
                store.resource(),
                encoded(&token)
            ))?;
            token = page["metadata"]["continue"].as_str().unwrap_or_default().to_owned();
            let mut reached = (String::new(), String::new());
            for mut object in page["items"]
                .as_array_mut()
                .map(std::mem::take)
                .unwrap_or_default()
                .into_iter()
                .filter(Value::is_object)
            {
                (object["apiVersion"], object["kind"]) = ("v1".into(), store.kind().into());
                let stored = Stored { store, object };
                reached = (
                    stored.metadata("namespace").to_owned(),
                    stored.metadata("name").to_owned(),
                );
                if reached.1.starts_with("sh.helm.release.v1.") {
                    open.entry((reached.0.clone(), stored.label("name").to_owned()))
                        .or_default()
                        .push(stored);
                }
            }
            // The list is in order of name, so a release is whole once the names have moved past its own.
            let may_go_on = |(namespace, name): &(String, String)| {
                !token.is_empty()
                    && (reached.1.is_empty()
                        || *namespace == reached.0 && reached.1.starts_with(&format!("sh.helm.release.v1.{name}.v")))
            };
            let whole = open
                .extract_if(.., |key, _| !may_go_on(key))
                .map(|((namespace, name), mut revisions)| {
                    revisions.sort_by_key(Stored::revision);
                    Release {
                        namespace,
                        name,
                        revisions,
                    }
                });
            each(whole.collect());
            if token.is_empty() {
                return Ok(());
            }
        }
    }

    pub fn release(&self, store: Store, namespace: &str, name: &str) -> Result<Option<Release>, ClusterError> {
        let mut found = None;
        self.releases(store, Some(namespace), Some(name), &mut |mut page| {
            found = page.pop().or(found.take())
        })?;
        Ok(found)
    }

    /// Writes a record. It carries the `resourceVersion` that was read, so the server refuses it if Helm was faster.
    pub fn replace(&self, stored: &Stored) -> Result<Stored, ClusterError> {
        let path = format!(
            "/api/v1/namespaces/{}/{}/{}",
            encoded(stored.metadata("namespace")),
            stored.store.resource(),
            encoded(stored.metadata("name"))
        );
        let object = self.runtime.block_on(self.line.clone().request(
            Method::PUT,
            path,
            stored.object.to_string().into_bytes(),
        ))?;
        Ok(Stored {
            store: stored.store,
            object,
        })
    }

    pub fn exists(&self, object: &Listed, namespace: &str) -> Result<bool, ClusterError> {
        let Some((resource, is_namespaced)) = self.resources.get(&(object.api.clone(), object.kind.clone())) else {
            return Ok(false);
        };
        let scope = if *is_namespaced {
            format!(
                "/namespaces/{}",
                encoded(object.namespace.as_deref().unwrap_or(namespace))
            )
        } else {
            String::new()
        };
        match self.get(format!(
            "{}{scope}/{resource}/{}",
            root_of(&object.api),
            encoded(&object.name)
        )) {
            Err(ClusterError::Refused(StatusCode::NOT_FOUND, _)) => Ok(false),
            answer => answer.map(|live| live["metadata"]["deletionTimestamp"].is_null()),
        }
    }

    /// Writes a release's records in order. If one fails, those before it are put back as they were.
    pub fn replace_all(&self, release: &Release, writes: &[Stored]) -> Result<(), String> {
        let mut written: Vec<Stored> = Vec::new();
        for stored in writes {
            let outcome = self.replace(stored);
            // A write that got no answer may have been made.
            let is_in_doubt = matches!(outcome, Err(ClusterError::Unreachable(_)));
            let error = match outcome {
                Ok(new) => {
                    written.push(new);
                    continue;
                }
                Err(ClusterError::Refused(StatusCode::CONFLICT, _)) => {
                    "something else changed it meanwhile; run again".to_owned()
                }
                Err(error) => error.to_string(),
            };
            let undo = |new: &Stored| {
                release
                    .revisions
                    .iter()
                    .find(|old| old.revision() == new.revision())
                    .is_some_and(|old| self.replace(&new.with_contents_of(old)).is_ok())
            };
            let state = if written.iter().rev().all(undo) && !is_in_doubt {
                "The release is as it was."
            } else {
                "Some of its revisions may have been written: run again, or restore the backup."
            };
            return Err(format!("cannot write revision {}: {error}. {state}", stored.revision()));
        }
        Ok(())
    }
}
