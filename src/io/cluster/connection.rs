//! Which server to talk to, and as whom: the kubeconfig, with Helm's variables above it.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use super::error::describe;

pub struct ConnectionOptions {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    /// How long to wait for each answer.
    pub timeout: Duration,
}

pub struct Endpoint {
    pub config: Config,
    /// The server and the context, for saying which cluster this is.
    pub name: String,
}

pub async fn endpoint(options: &ConnectionOptions) -> Result<Endpoint, String> {
    let (mut config, context) = configuration(options).await?;
    apply_helm_variables(&mut config)?;
    let host = config.cluster_url.host().unwrap_or_default();
    let port = config.cluster_url.port_u16().unwrap_or(443);
    Ok(Endpoint {
        name: format!("{host}:{port} (context {context})"),
        config,
    })
}

/// The client's configuration, and the name of the context that it comes from.
async fn configuration(options: &ConnectionOptions) -> Result<(Config, String), String> {
    let read = match &options.kubeconfig {
        Some(file) => Kubeconfig::read_from(file),
        None => Kubeconfig::read(),
    };
    let kubeconfig = match read {
        Ok(kubeconfig) => kubeconfig,
        Err(error) => {
            let config = without_kubeconfig(options).ok_or_else(|| no_cluster(&error))?;
            return Ok((config, "none".to_owned()));
        }
    };
    let context = options.context.as_ref().or(kubeconfig.current_context.as_ref());
    let context = context.cloned().unwrap_or_default();
    let choice = KubeConfigOptions {
        context: options.context.clone(),
        ..KubeConfigOptions::default()
    };
    let config = Config::from_custom_kubeconfig(kubeconfig, &choice)
        .await
        .map_err(|error| no_cluster(&error))?;
    Ok((config, context))
}

fn no_cluster(error: &(dyn Error + 'static)) -> String {
    format!("no cluster: {}", describe(error))
}

/// The server that Helm's variable names, or the one that this pod runs in.
fn without_kubeconfig(options: &ConnectionOptions) -> Option<Config> {
    // Whoever names a kubeconfig or a context must not end up on another cluster.
    let is_named = options.kubeconfig.is_some()
        || options.context.is_some()
        || std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty());
    if is_named {
        return None;
    }
    if let Some(server) = variable("HELM_KUBEAPISERVER")
        && let Ok(address) = server.parse()
    {
        return Some(Config::new(address));
    }
    Config::incluster().ok()
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn apply_helm_variables(config: &mut Config) -> Result<(), String> {
    if let Some(server) = variable("HELM_KUBEAPISERVER") {
        config.cluster_url = server
            .parse()
            .map_err(|error| format!("HELM_KUBEAPISERVER is not an address: {error}"))?;
    }
    if let Some(token) = variable("HELM_KUBETOKEN") {
        config.auth_info.token = Some(token.into());
        config.auth_info.exec = None;
        config.auth_info.auth_provider = None;
    }
    if let Some(file) = variable("HELM_KUBECAFILE") {
        config.root_cert_file = Some(file.into());
        config.root_cert = None;
    }
    if let Some(user) = variable("HELM_KUBEASUSER") {
        config.auth_info.impersonate = Some(user);
    }
    if let Some(groups) = variable("HELM_KUBEASGROUPS") {
        config.auth_info.impersonate_groups = Some(groups.split(',').map(str::to_owned).collect());
    }
    if let Some(name) = variable("HELM_KUBETLS_SERVER_NAME") {
        config.tls_server_name = Some(name);
    }
    if let Some("true" | "1") = variable("HELM_KUBEINSECURE_SKIP_TLS_VERIFY").as_deref() {
        config.accept_invalid_certs = true;
    }
    Ok(())
}
