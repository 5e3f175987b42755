//! Version constraints as Helm reads them in `semverCompare` and `kubeVersion`.

use std::cmp::Ordering;

/// Up to three numbers; fewer where a constraint leaves the rest open.
struct Parts {
    numbers: Vec<u64>,
    prerelease: Option<String>,
}

fn parts(text: &str) -> Option<Parts> {
    let text = text.trim().trim_start_matches('v').split('+').next()?;
    let (core, prerelease) = text
        .split_once('-')
        .map_or((text, None), |(core, prerelease)| (core, Some(prerelease.to_owned())));
    let given = core.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*"));
    let numbers: Vec<u64> = given.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() <= 3).then_some(Parts { numbers, prerelease })
}

impl Parts {
    fn number(&self, index: usize) -> u64 {
        self.numbers.get(index).copied().unwrap_or(0)
    }

    fn shares(&self, other: &Self, count: usize) -> bool {
        (0..count).all(|index| self.number(index) == other.number(index))
    }

    fn compare(&self, other: &Self) -> Ordering {
        // A prerelease comes before its release.
        let key = |parts: &Self| {
            (
                [0, 1, 2].map(|index| parts.number(index)),
                parts.prerelease.is_none(),
                parts.prerelease.clone(),
            )
        };
        key(self).cmp(&key(other))
    }
}

fn holds(operator: &str, bound: &Parts, version: &Parts) -> Option<bool> {
    let (given, order) = (bound.numbers.len(), version.compare(bound));
    let is_within = if given < 3 {
        version.shares(bound, given)
    } else {
        order.is_eq()
    };
    Some(match operator {
        "" | "=" => is_within && order.is_ge(),
        "!=" => !is_within,
        ">" => order.is_gt() && (!is_within || given == 0),
        "<" => order.is_lt(),
        ">=" | "=>" => order.is_ge(),
        "<=" | "=<" => order.is_le() || is_within,
        "~" | "~>" => order.is_ge() && version.shares(bound, given.min(2)),
        "^" => {
            order.is_ge()
                && version.shares(
                    bound,
                    bound
                        .numbers
                        .iter()
                        .position(|number| *number > 0)
                        .map_or(given, |first| first + 1),
                )
        }
        _ => return None,
    })
}

fn all_hold(range: &str, version: &Parts) -> Option<bool> {
    let range = range
        .split_once(" - ")
        .map_or_else(|| range.to_owned(), |(low, high)| format!(">={low} <={high}"));
    let (mut rest, mut result, mut takes_prereleases) = (range.trim_start_matches([' ', ',']), true, false);
    while !rest.is_empty() {
        let (operator, tail) = rest.split_at(rest.find(|c| !"<>=!~^".contains(c))?);
        let tail = tail.trim_start();
        let (bound, tail) = tail.split_at(tail.find([' ', ',']).unwrap_or(tail.len()));
        let bound = parts(bound)?;
        result &= holds(operator, &bound, version)?;
        takes_prereleases |= bound.prerelease.is_some();
        rest = tail.trim_start_matches([' ', ',']);
    }
    Some(result && (version.prerelease.is_none() || takes_prereleases))
}

/// Whether `version` meets `constraint`; `None` if either cannot be read.
pub fn satisfies(constraint: &str, version: &str) -> Option<bool> {
    let version = parts(version)?;
    constraint
        .split("||")
        .try_fold(false, |any, range| Some(any | all_hold(range, &version)?))
}

#[cfg(test)]
mod tests {
    /// The server tests put the same table to Helm's own `semverCompare`.
    #[test]
    fn agrees_with_helm() {
        for row in include_str!("../../../testdata/semver.tsv").lines() {
            let [constraint, version, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("bad row: {row}")
            };
            assert_eq!(super::satisfies(constraint, version), expected.parse().ok(), "{row}");
        }
    }
}
