//! What lets a sound StatefulSet go unparsed, although any part of its pod template could be at fault.

use hashbrown::HashSet;
use memchr::memmem;

use crate::rules::glance::{KeyInText, Seen, plain_entries};
use crate::rules::lines::{Line, lines_above, lines_below, lines_with};
use crate::rules::names::is_label;
use crate::rules::quantity;
use crate::syntax::stand_in::HOLE;

/// Those whose request is compared with their limit.
pub const RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub fn may_have_odd_labels(list: KeyInText) -> bool {
    may_have_odd_names(list, is_label)
}

/// Whether the name of an item may be invalid, or that of another in the same arm.
pub fn may_have_odd_names(list: KeyInText, is_valid: fn(&str) -> bool) -> bool {
    let mut seen = HashSet::new();
    list.item_names().into_iter().any(|name| match name {
        Seen::Scalar(name) => !is_valid(name) || !seen.insert((name, list.arm_of(name))),
        other => other == Seen::Unknown,
    })
}

/// Whether an init container may have the name of a container.
pub fn may_share_container_name(init: KeyInText) -> bool {
    let text = init.text;
    // It reads the whole text, and holds as soon as that has a second pod, so it does so once.
    if memmem::find_iter(text.as_bytes(), "initContainers").count() != 1 {
        return true;
    }
    let own: HashSet<Seen> = init.item_names().into_iter().collect();
    let mut lists = lines_with(text, "containers").filter(|line| !line.is_comment());
    lists.any(|line| match (line.key(), KeyInText::on(text, &line)) {
        (Some("containers"), Some(list)) => {
            let mut names = list.item_names().into_iter();
            names.any(|name| name != Seen::Dynamic && own.contains(&name))
        }
        // In flow style, the key can stand anywhere on a line.
        _ => line.content.contains('['),
    })
}

/// In a template, neither a missing image nor a missing volume is told.
fn is_template(text: &str) -> bool {
    text.contains(HOLE)
}

/// Whether the list has more items than images.
pub fn may_lack_image(containers: KeyInText) -> bool {
    // `may_have_odd_labels` holds for any other layout.
    if containers.value() != Seen::Block {
        return false;
    }
    let Some(first) = containers.lines_inside().next() else {
        return false;
    };
    let mut without_image = 0;
    for line in containers.lines_inside().filter(|line| line.column == first.column) {
        without_image += isize::from(line.opens_item());
        without_image -= isize::from(line.value_of("image").is_some_and(|image| !image.is_empty()));
    }
    without_image > 0 && !is_template(containers.text)
}

/// It reads the whole text, and holds as soon as that has a second pod, so it does so once.
pub fn may_mount_nothing(containers: KeyInText) -> bool {
    let text = containers.text;
    if !text.contains("volumeMounts") || is_template(text) {
        return false;
    }
    if !text[containers.offset..].starts_with("containers:") || text.matches("containers:").count() != 1 {
        return true;
    }
    let mut mounts = Vec::new();
    let mut volumes = HashSet::new();
    for line in std::iter::once(Line::at(text, 0)).chain(lines_below(text, 0)) {
        if line.content.starts_with("{{") {
            return false;
        }
        match (line.key(), KeyInText::on(text, &line)) {
            (Some("volumeMounts"), Some(list)) => mounts.extend(list.item_names()),
            (Some("volumes" | "volumeClaimTemplates"), Some(list)) => volumes.extend(list.item_names()),
            _ if line.content.contains("volumeMounts") && !line.is_comment() => return true,
            _ => {}
        }
    }
    let may_be_loose = |mount: &Seen| *mount == Seen::Unknown || *mount != Seen::Dynamic && !volumes.contains(mount);
    !volumes.contains(&Seen::Dynamic) && mounts.iter().any(may_be_loose)
}

/// Whether one arm may print both this `valueFrom` and a `value`.
pub fn may_have_value_too(source: KeyInText) -> bool {
    /// A variable has far fewer lines.
    const MAX_LINES: usize = 32;
    let (text, own) = (source.text, source.line());
    if source.arms.is_none() || own.key().is_none() {
        return true;
    }
    let may_be_value = |(distance, line): (usize, Line)| {
        distance == MAX_LINES
            || line.value_of("value").is_some() && source.arm_of(line.content) == source.arm_of(own.content)
    };
    let is_inside = |line: &Line| line.is_blank() || line.indentation >= own.column;
    let mut below = lines_below(text, own.start).take_while(is_inside).enumerate();
    // The item starts on the first line above that is not inside it.
    let mut has_started = own.opens_item();
    let above = lines_above(text, own.start).take_while(|line| !std::mem::replace(&mut has_started, !is_inside(line)));
    below.any(may_be_value) || above.enumerate().any(may_be_value)
}

pub fn may_exceed_limit(resources: KeyInText) -> bool {
    match resources.value() {
        Seen::Block => {}
        Seen::Unknown => return true,
        Seen::Scalar(_) | Seen::Dynamic | Seen::Flow(_) => return false,
    }
    let mut highest_requests = [0; RESOURCES.len()];
    let mut lowest_limits = [u128::MAX; RESOURCES.len()];
    let mut is_in_limits = false;
    for line in resources.lines_inside() {
        let (Some(key), Some(entry)) = (line.key(), KeyInText::on(resources.text, &line)) else {
            return true;
        };
        let amounts = match entry.value() {
            Seen::Unknown => return true,
            Seen::Dynamic | Seen::Flow("") => continue,
            Seen::Block => {
                is_in_limits = key == "limits";
                continue;
            }
            Seen::Flow(inside) => {
                let Some(amounts) = plain_entries(inside) else {
                    return true;
                };
                is_in_limits = key == "limits";
                amounts
            }
            Seen::Scalar(amount) => vec![(key, amount)],
        };
        for (resource, amount) in amounts {
            match (
                RESOURCES.iter().position(|name| *name == resource),
                quantity::parse(amount),
            ) {
                (Some(at), Some(amount)) if is_in_limits => lowest_limits[at] = lowest_limits[at].min(amount),
                (Some(at), Some(amount)) => highest_requests[at] = highest_requests[at].max(amount),
                _ => {}
            }
        }
    }
    highest_requests
        .iter()
        .zip(lowest_limits)
        .any(|(request, limit)| *request > limit)
}
