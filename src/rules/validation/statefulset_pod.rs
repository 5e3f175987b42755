//! Pod templates of a StatefulSet from which no pod can be made.

use hashbrown::{HashMap, HashSet};

use super::refusal::Refusal;
use super::statefulset_glances::{
    RESOURCES, may_exceed_limit, may_have_odd_labels, may_have_odd_names, may_have_value_too, may_lack_image,
    may_mount_nothing, may_share_container_name,
};
use super::statefulset_values::{
    is_odd_account, is_odd_protocol, is_odd_pull_policy, is_several, may_be_quoted_number, odd_values,
};
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::names::{is_label, is_port_name};
use crate::rules::pod::PodTemplate;
use crate::rules::quantity;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Id;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          volumeMounts:
            - {name: data, mountPath: /data}
";

const KIND: Term = Term::Kind("StatefulSet");

pub static RULE: Tightening = Tightening {
    id: "validation/statefulset-pod",
    summary: "A StatefulSet has an invalid pod template, which 1.34 refuses.",
    details: &[
        "Older servers only refused its pods. The server now checks all that it checks in a pod. This rule finds \
         invalid or repeated names of containers, volumes and ports, a container with no image, a mount with no volume, \
         a request above its limit, a variable with both `value` and `valueFrom`, a probe's port number in quotes, and an \
         invalid `imagePullPolicy`, `protocol`, `serviceAccountName` or `successThreshold`.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/131790",
    since: Version::kubernetes(34),
    triggers: &[
        &[KIND, glance("containers", may_mount_nothing)],
        &[KIND, glance("containers", may_have_odd_labels)],
        &[KIND, glance("initContainers", may_have_odd_labels)],
        &[KIND, glance("initContainers", may_share_container_name)],
        &[KIND, glance("containers", may_lack_image)],
        &[KIND, glance("volumes", may_have_odd_labels)],
        &[KIND, glance("ports", |key| may_have_odd_names(key, is_port_name))],
        &[KIND, glance("resources", may_exceed_limit)],
        &[KIND, glance("imagePullPolicy", |key| key.may_be(is_odd_pull_policy))],
        &[KIND, glance("protocol", |key| key.may_be(is_odd_protocol))],
        &[KIND, glance("serviceAccountName", |key| key.may_be(is_odd_account))],
        &[KIND, glance("successThreshold", |key| key.may_be(is_several))],
        &[KIND, glance("port", may_be_quoted_number)],
        &[
            KIND,
            Term::Beside {
                anchor: "valueFrom",
                key: "value",
            },
            glance("valueFrom", may_have_value_too),
        ],
    ],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    if subject.object.kind != "StatefulSet" || !subject.object.is_built_in() {
        return Vec::new();
    }
    let mut containers = subject.texts(pod.node, "spec.containers[].name");
    containers.extend(subject.texts(pod.node, "spec.initContainers[].name"));
    let mut refusals = odd_names(subject, containers, "container", is_label);
    // The server puts a claim in place of every volume of its name.
    let claims = subject.texts(subject.object.node, "spec.volumeClaimTemplates[].metadata.name");
    let claims: HashSet<&str> = claims.into_iter().map(|(_, name)| name).collect();
    let is_replaced = |refusal: &Refusal| subject.text(refusal.node).is_some_and(|name| claims.contains(name));
    let odd_volumes = odd_names(
        subject,
        subject.texts(pod.node, "spec.volumes[].name"),
        "volume",
        is_label,
    );
    refusals.extend(odd_volumes.into_iter().filter(|refusal| !is_replaced(refusal)));
    refusals.extend(missing_images(subject, pod));
    refusals.extend(odd_values(subject, pod));
    let volumes = volume_names(subject, pod);
    for container in pod.containers(subject.tree) {
        refusals.extend(odd_names(
            subject,
            subject.texts(container, "ports[].name"),
            "port",
            |name| name.is_empty() || is_port_name(name),
        ));
        for (node, name) in subject.texts(container, "volumeMounts[].name") {
            if volumes.as_ref().is_some_and(|volumes| !volumes.contains(name)) {
                refusals.push(Refusal::new(
                    node,
                    format!("mounts `{name}` with no volume or claim template of that name"),
                ));
            }
        }
        refusals.extend(excessive_requests(subject, container));
        refusals.extend(twofold_variables(subject, container));
    }
    refusals.into_iter().map(Refusal::sparing_existing).collect()
}

fn odd_names(subject: &Subject, names: Vec<(Id, &str)>, noun: &str, is_valid: fn(&str) -> bool) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    let mut firsts = HashMap::new();
    for (node, name) in names {
        let first = *firsts.entry(name).or_insert(node);
        if !is_valid(name) {
            refusals.push(Refusal::new(
                node,
                format!("has a {noun} with the invalid name `{name}`"),
            ));
        } else if first != node && !name.is_empty() && subject.stand_together(first, node) {
            refusals.push(Refusal::new(node, format!("has a second {noun} named `{name}`")));
        }
    }
    refusals
}

/// A patch leaves out images too, but hardly names all three of these.
fn missing_images(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let is_present = |path: &&str| tree.at(subject.object.node, path).is_some();
    if subject.is_patch()
        || !["spec.selector", "spec.serviceName", "spec.template.metadata.labels"]
            .iter()
            .all(is_present)
    {
        return Vec::new();
    }
    let containers = tree.items_at(pod.node, "spec.containers").into_iter();
    let bare = containers.filter(|container| !subject.is_templated() && subject.item_lacks(*container, "image"));
    let names = bare.filter_map(|container| tree.get(container, "name"));
    names
        .map(|name| Refusal::new(name, "has a container with no `image`"))
        .collect()
}

/// `None` if there may be more.
fn volume_names<'s>(subject: &Subject<'s>, pod: &PodTemplate) -> Option<HashSet<&'s str>> {
    // Its trigger passes over whatever a template may add to.
    if subject.is_templated() {
        return None;
    }
    let tree = subject.tree;
    let volumes = subject.all_names(tree.get(pod.node, "spec")?, "volumes", "name")?;
    let claims = subject.all_names(
        tree.get(subject.object.node, "spec")?,
        "volumeClaimTemplates",
        "metadata.name",
    )?;
    Some(volumes.into_iter().chain(claims).collect())
}

fn excessive_requests(subject: &Subject, container: Id) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for name in RESOURCES {
        let amount = |section: &str| {
            let node = subject.tree.get(subject.tree.at(container, section)?, name)?;
            Some((node, quantity::parse(&subject.canonical(node)?)?))
        };
        if let Some((node, request)) = amount("resources.requests")
            && let Some((limit_node, limit)) = amount("resources.limits")
            && quantity::in_thousandths(request) > quantity::in_thousandths(limit)
            && subject.stand_together(node, limit_node)
        {
            refusals.push(Refusal::new(node, format!("requests more {name} than its limit")));
        }
    }
    refusals
}

fn twofold_variables(subject: &Subject, container: Id) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for variable in tree.items_at(container, "env") {
        if let Some(source) = tree
            .slot(variable, "valueFrom")
            .filter(|slot| tree.is_map(tree.value(*slot)))
            && let [(node, value)] = subject.texts(variable, "value")[..]
            && !value.is_empty()
            && subject.stand_together(node, tree.key_node(source))
        {
            refusals.push(Refusal::new(node, "has a variable with both `value` and `valueFrom`"));
        }
    }
    refusals
}
