//! Works out which values reach which chart.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::deployment::{Deployment, Patch, Stored, Values};
use super::excerpt::Excerpt;
use super::files::Files;
use super::given::{GivenValues, NamedValues, Tie};
use super::origin::Origin;
use super::places::has_wildcard;
use super::redirects::Redirect;
use super::strays::Accounted;
use super::survey::{Holding, Survey};
use crate::diagnostic::FileId;
use crate::syntax::paths::normalized;
use crate::units::kustomize::Folders;

/// One user's values, on their way to one chart.
struct Gift {
    user: usize,
    /// `None` if it is not in the tree.
    chart: Option<PathBuf>,
    excerpt: Excerpt,
    tie: Tie,
}

/// What tells one set of values from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: FileId,
    bounds: Vec<usize>,
}

/// Values that have been found to be a user's.
struct Reference {
    values: Values,
    tie: Tie,
}

#[derive(Default)]
pub struct Users {
    pub given: Vec<GivenValues>,
    pub accounted: Accounted,
    /// The files that go whole to a chart which does not change with the tree.
    pub given_elsewhere: Vec<FileId>,
}

/// `charts` are the folders of the tree's charts.
pub fn users(files: &mut dyn Files, charts: &[PathBuf], folders: &dyn Folders, named: Option<&NamedValues>) -> Users {
    let mut survey = Survey { files, charts, folders };
    let (mut deployments, mut patches) = survey.deployments();
    deployments.extend(named.map(|NamedValues { chart, files }| {
        Deployment::new(
            chart,
            vec![chart.clone()],
            files.iter().cloned().map(Values::File).collect(),
        )
    }));
    let (mut redirects, mut holdings) = (Vec::new(), Vec::new());
    if deployments.iter().any(|deployment| deployment.object.is_some()) {
        let (changes, generated) = survey.overlays();
        patches.extend(changes.patches);
        (redirects, holdings) = (changes.redirects, generated);
    }
    for deployment in &mut deployments {
        settle(deployment, &redirects);
    }
    let mut references = with_patches(&deployments, &patches);
    let mut wanted: Vec<&Stored> = Vec::new();
    for (deployment, own) in deployments.iter().zip(&references) {
        for Reference { values, .. } in own.iter().filter(|_| !deployment.charts.is_empty()) {
            match values {
                Values::Stored(stored) if !wanted.contains(&stored) => wanted.push(stored),
                _ => {}
            }
        }
    }
    holdings.extend(survey.objects(&wanted));
    add_stored(&deployments, &holdings, &mut references);

    let mut gifts = Vec::new();
    for (user, (deployment, own)) in deployments.iter().zip(&references).enumerate() {
        let charts = deployment.charts.iter().map(Some);
        for chart in charts.chain(deployment.charts.is_empty().then_some(None)) {
            gifts.extend(opened(&mut survey, own, chart).into_iter().map(|(excerpt, tie)| Gift {
                user,
                chart: chart.cloned(),
                excerpt,
                tie: tie.min(deployment.tie),
            }));
        }
    }
    let goes_elsewhere =
        |gift: &&Gift| deployments[gift.user].origin == Origin::Elsewhere && gift.excerpt.place().is_empty();
    Users {
        given_elsewhere: gifts
            .iter()
            .filter(goes_elsewhere)
            .map(|gift| gift.excerpt.file)
            .collect(),
        accounted: accounted(&gifts, &deployments, survey.files),
        given: gathered(gifts, &deployments, survey.files),
    }
}

/// Only a chart that may change with the tree takes its values along.
fn settle(deployment: &mut Deployment, redirects: &[Redirect]) {
    let mut objects = deployment.object.iter().chain(&deployment.sources);
    if objects.any(|object| redirects.iter().any(|redirect| redirect.picks(object))) {
        deployment.origin = Origin::Unknown;
    }
    match deployment.origin {
        Origin::Tree => {}
        Origin::Elsewhere => deployment.charts.clear(),
        Origin::Unknown => deployment.tie = Tie::Possible,
    }
}

fn accounted(gifts: &[Gift], deployments: &[Deployment], files: &dyn Files) -> Accounted {
    let mut accounted = Accounted::new();
    for Gift { excerpt, .. } in gifts.iter().filter(|gift| deployments[gift.user].is_settled()) {
        let path = files.sources()[excerpt.file.0].path.clone();
        // What a Secret encodes is placed at its name.
        let span = excerpt.secret().or(excerpt.place().pop());
        accounted.entry(path).or_default().push(span.unwrap_or(0..usize::MAX));
    }
    accounted
}

/// How many folders two files share. Where several objects have one name, the nearest is meant.
fn nearness(one: &Path, other: &Path) -> usize {
    one.components()
        .zip(other.components())
        .take_while(|(a, b)| a == b)
        .count()
}

/// The places of those among `paths` that lie nearest to `path`.
fn nearest(path: &Path, paths: &[(usize, &Path)]) -> Vec<usize> {
    let best = paths.iter().map(|(_, other)| nearness(path, other)).max();
    let near = paths.iter().filter(|(_, other)| Some(nearness(path, other)) == best);
    near.map(|(place, _)| *place).collect()
}

/// For each deployment, its own values and those of the patches that may pick it.
fn with_patches(deployments: &[Deployment], patches: &[Patch]) -> Vec<Vec<Reference>> {
    let referring =
        |values: &[Values], tie| Vec::from_iter(values.iter().cloned().map(|values| Reference { values, tie }));
    let mut references: Vec<_> = deployments
        .iter()
        .map(|own| referring(&own.values, Tie::Sure))
        .collect();
    for patch in patches.iter().filter(|patch| !patch.values.is_empty()) {
        let picks = |deployment: &Deployment| {
            let object = deployment.object.as_ref();
            object.is_some_and(|own| own.kind == patch.kind && patch.name.as_ref().is_none_or(|name| *name == own.name))
        };
        let picked = deployments
            .iter()
            .enumerate()
            .filter(|(_, deployment)| picks(deployment));
        let picked: Vec<(usize, &Path)> = picked.map(|(user, own)| (user, own.path.as_path())).collect();
        let users = match patch.name {
            Some(_) => nearest(&patch.path, &picked),
            None => picked.iter().map(|(user, _)| *user).collect(),
        };
        let tie = if users.len() == 1 { Tie::Sure } else { Tie::Possible };
        for user in users {
            references[user].extend(referring(&patch.values, tie));
        }
    }
    references
}

/// A ConfigMap goes to the nearest releases that name it, and each release gets the nearest that it names.
fn add_stored(deployments: &[Deployment], holdings: &[Holding], references: &mut [Vec<Reference>]) {
    let mut additions = Vec::new();
    for (place, holding) in holdings.iter().enumerate() {
        let names_it = |own: &Reference| matches!(&own.values, Values::Stored(stored) if *stored == holding.stored);
        let users = (0..deployments.len()).filter(|user| references[*user].iter().any(names_it));
        let users: Vec<(usize, &Path)> = users.map(|user| (user, deployments[user].path.as_path())).collect();
        if users.is_empty() {
            continue;
        }
        let namesakes = holdings
            .iter()
            .enumerate()
            .filter(|(_, other)| other.stored == holding.stored);
        let namesakes: Vec<(usize, &Path)> = namesakes.map(|(place, other)| (place, other.path.as_path())).collect();
        let nearest_users = nearest(&holding.path, &users);
        for (user, path) in users {
            if nearest_users.contains(&user) || nearest(path, &namesakes).contains(&place) {
                additions.push((user, holding.values.clone()));
            }
        }
    }
    for (user, values) in additions {
        references[user].push(Reference { values, tie: Tie::Sure });
    }
}

/// All that one user gives one chart.
fn opened(survey: &mut Survey, references: &[Reference], chart: Option<&PathBuf>) -> Vec<(Excerpt, Tie)> {
    let mut all = Vec::new();
    for Reference { values, tie } in references {
        let path = match (values, chart) {
            (Values::Here(excerpt), _) => {
                all.push((excerpt.clone(), *tie));
                continue;
            }
            (Values::ImmutableFile(path), _) => {
                all.extend(
                    survey
                        .open(path)
                        .iter()
                        .map(|excerpt| (excerpt.without_way_back(), *tie)),
                );
                continue;
            }
            (Values::File(path), _) => path.clone(),
            (Values::FileOfChart(path), Some(chart)) => normalized(&chart.join(path)),
            _ => continue,
        };
        let tie = if has_wildcard(&path) { Tie::Possible } else { *tie };
        all.extend(survey.open(&path).into_iter().map(|excerpt| (excerpt, tie)));
    }
    for Reference { values, tie } in references {
        if let Values::Parameters(excerpt, lists) = values {
            // Helm sets a parameter inside the list that other values have, so neither is whole by itself.
            let adds_to_list = lists.iter().any(|keys| all.iter().any(|(other, _)| sets(other, keys)));
            let excerpt = if adds_to_list {
                excerpt.without_way_back()
            } else {
                excerpt.clone()
            };
            all.push((excerpt, *tie));
        }
    }
    all
}

fn sets(values: &Excerpt, keys: &[String]) -> bool {
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    values
        .pages()
        .any(|page| page.tree.below(page.tree.root(), &keys).is_some())
}

/// Each set of values once for each chart of the tree that gets it.
fn gathered(gifts: Vec<Gift>, deployments: &[Deployment], files: &dyn Files) -> Vec<GivenValues> {
    let mut by_place: BTreeMap<Place, Vec<Gift>> = BTreeMap::new();
    for gift in gifts {
        let spans = gift.excerpt.place().into_iter();
        let place = Place {
            file: gift.excerpt.file,
            bounds: spans.flat_map(|span| [span.start, span.end]).collect(),
        };
        by_place.entry(place).or_default().push(gift);
    }
    let mut all = Vec::new();
    for mut gifts in by_place.into_values() {
        gifts.sort_by(|a, b| a.chart.cmp(&b.chart));
        let is_shared = gifts.iter().any(|gift| gift.chart != gifts[0].chart);
        for same in gifts.chunk_by(|a, b| a.chart == b.chart) {
            let Gift { chart, excerpt, .. } = &same[0];
            let Some(chart) = chart.clone() else { continue };
            all.push(GivenValues {
                chart,
                path: files.sources()[excerpt.file.0].path.clone(),
                excerpt: excerpt.clone(),
                tie: same.iter().map(|gift| gift.tie).max().unwrap_or(Tie::Possible),
                users: same.iter().map(|gift| gift.user).collect(),
                is_shared,
                waits_for_version: same.iter().any(|gift| deployments[gift.user].waits_for_version),
            });
        }
    }
    all
}
