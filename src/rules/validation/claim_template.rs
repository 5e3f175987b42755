//! Claim templates from which no claim can be made.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::glance::{KeyInText, Seen};
use crate::rules::names::{is_label, is_subdomain};
use crate::rules::quantity;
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
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
";

const TEMPLATES: &str = "volumeClaimTemplates";

pub static RULE: Tightening = Tightening {
    id: "validation/claim-template",
    summary: "A StatefulSet has an invalid claim template, which 1.34 refuses.",
    details: &[
        "It needs a name that is a DNS label, valid `accessModes` and a storage request above 0. Older servers \
         only refused the claims that were made from it. The templates are immutable, so there is no fix.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/132212",
    since: Version::kubernetes(34),
    triggers: &[&[glance(TEMPLATES, may_be_invalid)]],
    searches: &[Search::Object(&["StatefulSet"], search)],
};

const ACCESS_MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];

/// A scalar of a template, and what it may be.
struct Field {
    /// Ends in its key.
    path: &'static str,
    is_valid: fn(&str) -> bool,
}

const FIELDS: [Field; 5] = [
    Field {
        path: "metadata.name",
        is_valid: is_label,
    },
    Field {
        path: "spec.accessModes[]",
        is_valid: |mode| ACCESS_MODES.contains(&mode),
    },
    Field {
        path: "spec.resources.requests.storage",
        is_valid: |amount| !amount.starts_with('-') && quantity::parse(amount) != Some(0),
    },
    Field {
        path: "spec.storageClassName",
        is_valid: |name| name.is_empty() || is_subdomain(name),
    },
    Field {
        path: "spec.volumeMode",
        is_valid: |mode| matches!(mode, "Block" | "Filesystem"),
    },
];
const REQUIRED: [&str; 3] = ["metadata.name", "spec.accessModes", "spec.resources.requests.storage"];

fn last_key(path: &str) -> &str {
    path.trim_end_matches("[]").rsplit('.').next().unwrap_or(path)
}

fn search(subject: &Subject) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for template in subject.select("spec.volumeClaimTemplates[]") {
        for Field { path, is_valid } in FIELDS {
            for (node, value) in subject
                .texts(template, path)
                .into_iter()
                .filter(|(_, value)| !is_valid(value))
            {
                let problem = format!("has `{value}` for `{}` in a claim template", last_key(path));
                refusals.push(Refusal::new(node, problem).sparing_existing());
            }
        }
        let missing: Vec<&str> = REQUIRED
            .into_iter()
            .filter(|path| is_missing(subject, template, path))
            .collect();
        if let Some(&first) = subject.tree.slots(template).first()
            && !missing.is_empty()
        {
            let problem = format!("has a claim template with no `{}`", missing.join("` and no `"));
            refusals.push(Refusal::new(subject.tree.key_node(first), problem).sparing_existing());
        }
    }
    refusals
}

fn is_missing(subject: &Subject, mut node: Id, path: &str) -> bool {
    let tree = subject.tree;
    for key in path.split('.') {
        match tree.get(node, key) {
            Some(inner) => node = inner,
            // Under an empty key, an arm of a template may write what this view does not show.
            None if tree.slot(node, key).is_some() && subject.is_templated() => return false,
            None => return subject.item_lacks(node, key),
        }
    }
    tree.is_list(node) && tree.is_empty(node)
}

/// Whether some template has a line that is not plainly valid, or has too few of the required keys.
fn may_be_invalid(templates: KeyInText) -> bool {
    match templates.value() {
        Seen::Block => {}
        Seen::Scalar(_) | Seen::Dynamic | Seen::Flow("") => return false,
        Seen::Flow(_) | Seen::Unknown => return true,
    }
    let Some(first) = templates.lines_inside().next().filter(|line| line.opens_item()) else {
        return false;
    };
    let mut missing = Vec::new();
    for line in templates.lines_inside() {
        if line.opens_item() && line.indentation == first.indentation {
            if !missing.is_empty() {
                return true;
            }
            missing = REQUIRED.map(last_key).to_vec();
        }
        let field = FIELDS.iter().find(|field| line.key() == Some(last_key(field.path)));
        if let Some(field) = field
            && let Some(entry) = KeyInText::on(templates.text, &line)
        {
            let values = if field.path.ends_with("[]") {
                entry.items()
            } else {
                vec![entry.value()]
            };
            if values
                .iter()
                .any(|value| value.may_be(|value| !(field.is_valid)(value)))
            {
                return true;
            }
            let is_set = entry.value() != Seen::Scalar("") && entry.value() != Seen::Flow("");
            missing.retain(|key| !is_set || line.key() != Some(key));
        }
    }
    !missing.is_empty()
}
