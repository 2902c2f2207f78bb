//! Every public item of a release, from `make_api.py`. It only has to compile. Never edit it.
#![allow(unused, nonstandard_style, irrefutable_let_patterns, clippy::all)]

fn make<T>() -> T {
    unreachable!()
}
#[rustfmt::skip]
mod of_avc_augment {
use super::make;
use avc_augment::Augmenter as _;
fn avc_augment_Augmenter<>() {  match make::<avc_augment::Augmenter<>>() { avc_augment::Augmenter { .. } => {} } }
fn avc_augment_Augmenter_paper<>(seed: u64) -> avc_augment::Augmenter where  { <avc_augment::Augmenter>::paper(seed) }
fn avc_augment_Augmenter_builder<>() -> avc_augment::Builder where  { <avc_augment::Augmenter>::builder() }
fn avc_augment_Augmenter_run<'this>(this: &'this (avc_augment::Augmenter), clips: &'_ ([avc_core::Clip])) -> std::result::Result<std::vec::Vec<avc_core::Clip>, avc_augment::Error> where  { <avc_augment::Augmenter>::run(this, clips) }
fn avc_augment_Augmenter_plan<'this>(this: &'this (avc_augment::Augmenter), clips: &'_ ([impl avc_core::AsClip])) -> std::result::Result<avc_augment::Plan, avc_augment::Error> where  { <avc_augment::Augmenter>::plan(this, clips) }
const _: () = { fn wanted<>() where  avc_augment::Augmenter: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::convert::TryFrom<avc_augment::Builder> {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Augmenter: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
const _: () = { fn wanted<>() where  avc_augment::Builder: std::convert::From<avc_augment::Augmenter> {} fn found<>() where  { wanted::<>() } };
use avc_augment::AsClip as _;
use avc_augment::Av as _;
use avc_augment::Clip as _;
use avc_augment::ClipView as _;
use avc_augment::Origin as _;
use avc_augment::ndarray as _;
use avc_augment::Balance as _;
fn avc_augment_Balance<>() {  match make::<avc_augment::Balance<>>() { avc_augment::Balance { .. } => {} } }
fn avc_augment_Balance_before<'this>(this: &'this (avc_augment::Balance)) -> avc_augment::Histogram where  { <avc_augment::Balance>::before(this) }
fn avc_augment_Balance_after<'this>(this: &'this (avc_augment::Balance)) -> avc_augment::Histogram where  { <avc_augment::Balance>::after(this) }
fn avc_augment_Balance_range<'this>(this: &'this (avc_augment::Balance)) -> avc_core::Av<(f32, f32)> where  { <avc_augment::Balance>::range(this) }
fn avc_augment_Balance_originals<'this>(this: &'this (avc_augment::Balance)) -> &'this ([avc_core::Av]) where  { <avc_augment::Balance>::originals(this) }
fn avc_augment_Balance_blends<'this>(this: &'this (avc_augment::Balance)) -> &'this ([avc_core::Av]) where  { <avc_augment::Balance>::blends(this) }
const _: () = { fn wanted<>() where  avc_augment::Balance: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_augment::Histogram as _;
fn avc_augment_Histogram<>() {  match make::<avc_augment::Histogram<>>() { avc_augment::Histogram { .. } => {} } }
fn avc_augment_Histogram_per_axis<'this>(this: &'this (avc_augment::Histogram)) -> usize where  { <avc_augment::Histogram>::per_axis(this) }
fn avc_augment_Histogram_count<'this>(this: &'this (avc_augment::Histogram), bin: avc_core::Av<usize>) -> usize where  { <avc_augment::Histogram>::count(this, bin) }
fn avc_augment_Histogram_entropy<'this>(this: &'this (avc_augment::Histogram)) -> f64 where  { <avc_augment::Histogram>::entropy(this) }
const _: () = { fn wanted<>() where  avc_augment::Histogram: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_augment::Error as _;
fn avc_augment_Error<>() { if let avc_augment::Error::Setting { 0: field, .. } = make::<avc_augment::Error<>>() { let _: &'static (str) = field; } if let avc_augment::Error::TooFewClips { 0: field, .. } = make::<avc_augment::Error<>>() { let _: usize = field; } if let avc_augment::Error::Width { clip: field, .. } = make::<avc_augment::Error<>>() { let _: usize = field; } if let avc_augment::Error::Width { expected: field, .. } = make::<avc_augment::Error<>>() { let _: usize = field; } if let avc_augment::Error::Width { found: field, .. } = make::<avc_augment::Error<>>() { let _: usize = field; } if let avc_augment::Error::NoSuchBlend { 0: field, .. } = make::<avc_augment::Error<>>() { let _: usize = field; } match make::<avc_augment::Error<>>() { avc_augment::Error::Setting { 0: _ } => {} avc_augment::Error::TooFewClips { 0: _ } => {} avc_augment::Error::Width { clip: _, expected: _, found: _ } => {} avc_augment::Error::OtherClips {  } => {} avc_augment::Error::NoSuchBlend { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::error::Error + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_augment::Plan as _;
fn avc_augment_Plan<>() {  match make::<avc_augment::Plan<>>() { avc_augment::Plan { .. } => {} } }
fn avc_augment_Plan_balance<'this>(this: &'this (avc_augment::Plan), clips: &'_ ([impl avc_core::AsClip])) -> std::result::Result<avc_augment::Balance, avc_augment::Error> where  { <avc_augment::Plan>::balance(this, clips) }
fn avc_augment_Plan_recipes<'this>(this: &'this (avc_augment::Plan)) -> &'this ([avc_augment::Recipe]) where  { <avc_augment::Plan>::recipes(this) }
fn avc_augment_Plan_shortfall<'this>(this: &'this (avc_augment::Plan)) -> usize where  { <avc_augment::Plan>::shortfall(this) }
fn avc_augment_Plan_parents<'this>(this: &'this (avc_augment::Plan), recipe: &'_ (avc_augment::Recipe)) -> std::vec::Vec<usize> where  { <avc_augment::Plan>::parents(this, recipe) }
fn avc_augment_Plan_clip<'this>(this: &'this (avc_augment::Plan), index: usize, clips: &'_ ([avc_core::Clip])) -> std::result::Result<avc_core::Clip, avc_augment::Error> where  { <avc_augment::Plan>::clip(this, index, clips) }
fn avc_augment_Plan_clips<'a>(this: &'a (avc_augment::Plan), clips: &'a ([avc_core::Clip])) -> impl std::iter::ExactSizeIterator<Item = std::result::Result<avc_core::Clip, avc_augment::Error>> + 'a where  { <avc_augment::Plan>::clips(this, clips) }
fn avc_augment_Plan_render<'this>(this: &'this (avc_augment::Plan), index: usize, clips: &'_ ([impl avc_core::AsClip])) -> std::result::Result<avc_augment::Blended, avc_augment::Error> where  { <avc_augment::Plan>::render(this, index, clips) }
const _: () = { fn wanted<>() where  avc_augment::Plan: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Plan: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Recipe as _;
fn avc_augment_Recipe<>() {  match make::<avc_augment::Recipe<>>() { avc_augment::Recipe { .. } => {} } }
fn avc_augment_Recipe_source<'this>(this: &'this (avc_augment::Recipe)) -> usize where  { <avc_augment::Recipe>::source(this) }
fn avc_augment_Recipe_target<'this>(this: &'this (avc_augment::Recipe)) -> std::option::Option<usize> where  { <avc_augment::Recipe>::target(this) }
fn avc_augment_Recipe_weight<'this>(this: &'this (avc_augment::Recipe)) -> f32 where  { <avc_augment::Recipe>::weight(this) }
fn avc_augment_Recipe_kept<'this>(this: &'this (avc_augment::Recipe)) -> &'this ([usize]) where  { <avc_augment::Recipe>::kept(this) }
const _: () = { fn wanted<>() where  avc_augment::Recipe: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Recipe: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Blended as _;
fn avc_augment_Blended<>() { if let avc_augment::Blended { features: field, .. } = make::<avc_augment::Blended<>>() { let _: avc_core::ndarray::Array2<f32> = field; } if let avc_augment::Blended { labels: field, .. } = make::<avc_augment::Blended<>>() { let _: avc_core::Av<std::vec::Vec<f32>> = field; } match make::<avc_augment::Blended<>>() { avc_augment::Blended { features: _, labels: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_augment::Blended: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_augment::Blend as _;
fn avc_augment_Blend<>() {  match make::<avc_augment::Blend<>>() { avc_augment::Blend::Random {  } => {} avc_augment::Blend::SelectiveWeighted {  } => {} avc_augment::Blend::FullWeighted {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Blend: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Blend: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Builder as _;
fn avc_augment_Builder<>() {  match make::<avc_augment::Builder<>>() { avc_augment::Builder { .. } => {} } }
fn avc_augment_Builder_seed<>(this: avc_augment::Builder, seed: u64) -> avc_augment::Builder where  { <avc_augment::Builder>::seed(this, seed) }
fn avc_augment_Builder_granularity<>(this: avc_augment::Builder, granularity: avc_augment::Granularity) -> avc_augment::Builder where  { <avc_augment::Builder>::granularity(this, granularity) }
fn avc_augment_Builder_clustering<>(this: avc_augment::Builder, clustering: avc_augment::Clustering) -> avc_augment::Builder where  { <avc_augment::Builder>::clustering(this, clustering) }
fn avc_augment_Builder_selection<>(this: avc_augment::Builder, selection: avc_augment::Selection) -> avc_augment::Builder where  { <avc_augment::Builder>::selection(this, selection) }
fn avc_augment_Builder_target<>(this: avc_augment::Builder, target: avc_augment::Target) -> avc_augment::Builder where  { <avc_augment::Builder>::target(this, target) }
fn avc_augment_Builder_blend<>(this: avc_augment::Builder, blend: avc_augment::Blend) -> avc_augment::Builder where  { <avc_augment::Builder>::blend(this, blend) }
fn avc_augment_Builder_lengths<>(this: avc_augment::Builder, lengths: avc_augment::Lengths) -> avc_augment::Builder where  { <avc_augment::Builder>::lengths(this, lengths) }
fn avc_augment_Builder_sources<>(this: avc_augment::Builder, sources: usize) -> avc_augment::Builder where  { <avc_augment::Builder>::sources(this, sources) }
fn avc_augment_Builder_targets<>(this: avc_augment::Builder, targets: usize) -> avc_augment::Builder where  { <avc_augment::Builder>::targets(this, targets) }
fn avc_augment_Builder_neighbours<>(this: avc_augment::Builder, neighbours: usize) -> avc_augment::Builder where  { <avc_augment::Builder>::neighbours(this, neighbours) }
fn avc_augment_Builder_weights<>(this: avc_augment::Builder, low: f32, high: f32) -> avc_augment::Builder where  { <avc_augment::Builder>::weights(this, low, high) }
fn avc_augment_Builder_kept_share<>(this: avc_augment::Builder, kept_share: f32) -> avc_augment::Builder where  { <avc_augment::Builder>::kept_share(this, kept_share) }
fn avc_augment_Builder_build<>(this: avc_augment::Builder) -> std::result::Result<avc_augment::Augmenter, avc_augment::Error> where  { <avc_augment::Builder>::build(this) }
const _: () = { fn wanted<>() where  avc_augment::Builder: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::convert::From<avc_augment::Augmenter> + serde::Serialize + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::default::Default {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<>() where  avc_augment::Augmenter: std::convert::TryFrom<avc_augment::Builder> {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where avc_augment::Builder: std::default::Default, avc_augment::Builder: serde::Deserialize<'de> {} fn found<'de>() where avc_augment::Builder: std::default::Default, { wanted::<>() } };
use avc_augment::Clustering as _;
fn avc_augment_Clustering<>() { if let avc_augment::Clustering::KMeans { clusters: field, .. } = make::<avc_augment::Clustering<>>() { let _: usize = field; } if let avc_augment::Clustering::Bins { per_axis: field, .. } = make::<avc_augment::Clustering<>>() { let _: usize = field; } match make::<avc_augment::Clustering<>>() { avc_augment::Clustering::KMeans { clusters: _ } => {} avc_augment::Clustering::Bins { per_axis: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Clustering: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Clustering: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Granularity as _;
fn avc_augment_Granularity<>() {  match make::<avc_augment::Granularity<>>() { avc_augment::Granularity::Video {  } => {} avc_augment::Granularity::Frame {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Granularity: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Granularity: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Lengths as _;
fn avc_augment_Lengths<>() {  match make::<avc_augment::Lengths<>>() { avc_augment::Lengths::Cut {  } => {} avc_augment::Lengths::Resample {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Lengths: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Lengths: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Selection as _;
fn avc_augment_Selection<>() {  match make::<avc_augment::Selection<>>() { avc_augment::Selection::Paper {  } => {} avc_augment::Selection::Balanced {  } => {} avc_augment::Selection::Repeat {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Selection: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Selection: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_augment::Target as _;
fn avc_augment_Target<>() {  match make::<avc_augment::Target<>>() { avc_augment::Target::Random {  } => {} avc_augment::Target::Near {  } => {} avc_augment::Target::Similar {  } => {} avc_augment::Target::SimilarInCluster {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_augment::Target: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_augment::Target: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_core {
use super::make;
use avc_core::remove_partial_files as _;
fn avc_core_remove_partial_files<>(folder: &'_ (std::path::Path)) -> std::result::Result<(), avc_core::FileError> where  { avc_core::remove_partial_files(folder) }
use avc_core::write_atomically as _;
fn avc_core_write_atomically<>(path: &'_ (std::path::Path), write: impl std::ops::FnOnce(&'_ mut (dyn std::io::Write)) -> std::io::Result<()>) -> std::result::Result<(), avc_core::FileError> where  { avc_core::write_atomically(path, write) }
use avc_core::Av as _;
fn avc_core_Av<T>() { if let avc_core::Av { arousal: field, .. } = make::<avc_core::Av<T>>() { let _: T = field; } if let avc_core::Av { valence: field, .. } = make::<avc_core::Av<T>>() { let _: T = field; } match make::<avc_core::Av<T>>() { avc_core::Av { arousal: _, valence: _ } => {} } }
fn avc_core_Av_map<T: , U: >(this: avc_core::Av<T>, f: impl std::ops::FnMut(T) -> U) -> avc_core::Av<U> where  { <avc_core::Av<T>>::map(this, f) }
fn avc_core_Av_try_map<T: , U: , E: >(this: avc_core::Av<T>, f: impl std::ops::FnMut(T) -> std::result::Result<U, E>) -> std::result::Result<avc_core::Av<U>, E> where  { <avc_core::Av<T>>::try_map(this, f) }
fn avc_core_Av_zip<T: , U: >(this: avc_core::Av<T>, other: avc_core::Av<U>) -> avc_core::Av<(T, U)> where  { <avc_core::Av<T>>::zip(this, other) }
fn avc_core_Av_as_ref<'this, T: >(this: &'this (avc_core::Av<T>)) -> avc_core::Av<&'this (T)> where  { <avc_core::Av<T>>::as_ref(this) }
fn avc_core_Av_named<T: >(this: avc_core::Av<T>) -> [(&'static (str), T); 2] where  { <avc_core::Av<T>>::named(this) }
const _: avc_core::Av = <avc_core::Av>::NAN;
fn avc_core_Av_is_valid<>(this: avc_core::Av) -> bool where  { <avc_core::Av>::is_valid(this) }
fn avc_core_Av_mean<>(labels: impl std::iter::IntoIterator<Item = avc_core::Av>) -> std::option::Option<avc_core::Av> where  { <avc_core::Av>::mean(labels) }
const _: () = { fn wanted<T: >() where T: std::marker::Send, avc_core::Av<T>: std::marker::Send {} fn found<T: >() where T: std::marker::Send, { wanted::<T>() } };
const _: () = { fn wanted<T: >() where T: std::marker::Sync, avc_core::Av<T>: std::marker::Sync {} fn found<T: >() where T: std::marker::Sync, { wanted::<T>() } };
const _: () = { fn wanted<T: >() where T: std::marker::Unpin, avc_core::Av<T>: std::marker::Unpin {} fn found<T: >() where T: std::marker::Unpin, { wanted::<T>() } };
const _: () = { fn wanted<T: >() where T: std::panic::UnwindSafe, avc_core::Av<T>: std::panic::UnwindSafe {} fn found<T: >() where T: std::panic::UnwindSafe, { wanted::<T>() } };
const _: () = { fn wanted<T: >() where T: std::panic::RefUnwindSafe, avc_core::Av<T>: std::panic::RefUnwindSafe {} fn found<T: >() where T: std::panic::RefUnwindSafe, { wanted::<T>() } };
const _: () = { fn wanted<T: >() where T: serde::Serialize, avc_core::Av<T>: serde::Serialize {} fn found<T: >() where T: serde::Serialize, { wanted::<T>() } };
const _: () = { fn wanted<'de, T: >() where T: serde::Deserialize<'de>, avc_core::Av<T>: serde::Deserialize<'de> {} fn found<'de, T: >() where T: serde::Deserialize<'de>, { wanted::<T>() } };
const _: () = { fn wanted<T: std::clone::Clone>() where  avc_core::Av<T>: std::clone::Clone {} fn found<T: std::clone::Clone>() where  { wanted::<T>() } };
const _: () = { fn wanted<T: std::marker::Copy>() where  avc_core::Av<T>: std::marker::Copy {} fn found<T: std::marker::Copy>() where  { wanted::<T>() } };
const _: () = { fn wanted<T: std::fmt::Debug>() where  avc_core::Av<T>: std::fmt::Debug {} fn found<T: std::fmt::Debug>() where  { wanted::<T>() } };
const _: () = { fn wanted<T: std::default::Default>() where  avc_core::Av<T>: std::default::Default {} fn found<T: std::default::Default>() where  { wanted::<T>() } };
const _: () = { fn wanted<T: std::cmp::PartialEq>() where  avc_core::Av<T>: std::cmp::PartialEq {} fn found<T: std::cmp::PartialEq>() where  { wanted::<T>() } };
const _: () = { fn wanted<T: >() where  avc_core::Av<std::vec::Vec<T>>: std::iter::FromIterator<avc_core::Av<T>> {} fn found<T: >() where  { wanted::<T>() } };
use avc_core::Bag as _;
fn avc_core_Bag<>() {  match make::<avc_core::Bag<>>() { avc_core::Bag { .. } => {} } }
fn avc_core_Bag_new<>(origin: avc_core::Origin, features: impl std::convert::Into<avc_core::ndarray::ArcArray2<f32>>, label: avc_core::Av) -> avc_core::Bag where  { <avc_core::Bag>::new(origin, features, label) }
fn avc_core_Bag_with_comfort<>(this: avc_core::Bag, comfort: std::option::Option<f32>) -> avc_core::Bag where  { <avc_core::Bag>::with_comfort(this, comfort) }
fn avc_core_Bag_origin<'this>(this: &'this (avc_core::Bag)) -> &'this (avc_core::Origin) where  { <avc_core::Bag>::origin(this) }
fn avc_core_Bag_features<'this>(this: &'this (avc_core::Bag)) -> avc_core::ndarray::ArrayView2<'this, f32> where  { <avc_core::Bag>::features(this) }
fn avc_core_Bag_label<'this>(this: &'this (avc_core::Bag)) -> avc_core::Av where  { <avc_core::Bag>::label(this) }
fn avc_core_Bag_comfort<'this>(this: &'this (avc_core::Bag)) -> std::option::Option<f32> where  { <avc_core::Bag>::comfort(this) }
const _: () = { fn wanted<>() where  avc_core::Bag: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_core::Clip as _;
fn avc_core_Clip<>() {  match make::<avc_core::Clip<>>() { avc_core::Clip { .. } => {} } }
fn avc_core_Clip_new<>(origin: avc_core::Origin, features: impl std::convert::Into<avc_core::ndarray::ArcArray2<f32>>, labels: avc_core::Av<std::vec::Vec<f32>>) -> std::result::Result<avc_core::Clip, avc_core::Error> where  { <avc_core::Clip>::new(origin, features, labels) }
fn avc_core_Clip_origin<'this>(this: &'this (avc_core::Clip)) -> &'this (avc_core::Origin) where  { <avc_core::Clip>::origin(this) }
fn avc_core_Clip_features<'this>(this: &'this (avc_core::Clip)) -> avc_core::ndarray::ArrayView2<'this, f32> where  { <avc_core::Clip>::features(this) }
fn avc_core_Clip_labels<'this>(this: &'this (avc_core::Clip)) -> avc_core::Av<avc_core::ndarray::ArrayView1<'this, f32>> where  { <avc_core::Clip>::labels(this) }
fn avc_core_Clip_frames<'this>(this: &'this (avc_core::Clip)) -> usize where  { <avc_core::Clip>::frames(this) }
fn avc_core_Clip_cut<'this>(this: &'this (avc_core::Clip), frames: std::num::NonZeroUsize) -> std::vec::Vec<avc_core::Clip> where  { <avc_core::Clip>::cut(this, frames) }
fn avc_core_Clip_bags<'this>(this: &'this (avc_core::Clip), frames: std::num::NonZeroUsize) -> std::vec::Vec<avc_core::Bag> where  { <avc_core::Clip>::bags(this, frames) }
const _: () = { fn wanted<>() where  avc_core::Clip: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + avc_core::AsClip {} fn found<>() where  { wanted::<>() } };
use avc_core::Error as _;
fn avc_core_Error<>() { if let avc_core::Error::Lengths { frames: field, .. } = make::<avc_core::Error<>>() { let _: usize = field; } if let avc_core::Error::Lengths { labels: field, .. } = make::<avc_core::Error<>>() { let _: usize = field; } if let avc_core::Error::Width { values: field, .. } = make::<avc_core::Error<>>() { let _: usize = field; } if let avc_core::Error::Width { width: field, .. } = make::<avc_core::Error<>>() { let _: usize = field; } if let avc_core::Error::Scale { 0: field, .. } = make::<avc_core::Error<>>() { let _: std::string::String = field; } if let avc_core::Error::Part { 0: field, .. } = make::<avc_core::Error<>>() { let _: std::string::String = field; } match make::<avc_core::Error<>>() { avc_core::Error::Lengths { frames: _, labels: _ } => {} avc_core::Error::Width { values: _, width: _ } => {} avc_core::Error::Scale { 0: _ } => {} avc_core::Error::Part { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_core::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::error::Error + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_core::FileError as _;
fn avc_core_FileError<>() {  match make::<avc_core::FileError<>>() { avc_core::FileError { .. } => {} } }
fn avc_core_FileError_at<>(path: &'_ (std::path::Path)) -> impl std::ops::Fn(std::io::Error) -> avc_core::FileError + '_ where  { <avc_core::FileError>::at(path) }
fn avc_core_FileError_path<'this>(this: &'this (avc_core::FileError)) -> &'this (std::path::Path) where  { <avc_core::FileError>::path(this) }
fn avc_core_FileError_cause<'this>(this: &'this (avc_core::FileError)) -> &'this (std::io::Error) where  { <avc_core::FileError>::cause(this) }
const _: () = { fn wanted<>() where  avc_core::FileError: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_core::ndarray as _;
use avc_core::Origin as _;
fn avc_core_Origin<>() {  match make::<avc_core::Origin<>>() { avc_core::Origin { .. } => {} } }
fn avc_core_Origin_new<>(id: impl std::convert::Into<std::string::String>, subject: impl std::convert::Into<std::string::String>) -> avc_core::Origin where  { <avc_core::Origin>::new(id, subject) }
fn avc_core_Origin_in_trial<>(this: avc_core::Origin, trial: impl std::convert::Into<std::string::String>) -> avc_core::Origin where  { <avc_core::Origin>::in_trial(this, trial) }
fn avc_core_Origin_blended_from<>(this: avc_core::Origin, parents: std::vec::Vec<avc_core::Origin>) -> avc_core::Origin where  { <avc_core::Origin>::blended_from(this, parents) }
fn avc_core_Origin_id<'this>(this: &'this (avc_core::Origin)) -> &'this (str) where  { <avc_core::Origin>::id(this) }
fn avc_core_Origin_subject<'this>(this: &'this (avc_core::Origin)) -> &'this (str) where  { <avc_core::Origin>::subject(this) }
fn avc_core_Origin_trial<'this>(this: &'this (avc_core::Origin)) -> std::option::Option<&'this (str)> where  { <avc_core::Origin>::trial(this) }
fn avc_core_Origin_parents<'this>(this: &'this (avc_core::Origin)) -> &'this ([avc_core::Origin]) where  { <avc_core::Origin>::parents(this) }
fn avc_core_Origin_recording<'this>(this: &'this (avc_core::Origin)) -> &'this (str) where  { <avc_core::Origin>::recording(this) }
const _: () = { fn wanted<>() where  avc_core::Origin: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_core::Samples as _;
fn avc_core_Samples<>() { if let avc_core::Samples::Clips { 0: field, .. } = make::<avc_core::Samples<>>() { let _: std::vec::Vec<avc_core::Clip> = field; } if let avc_core::Samples::Bags { 0: field, .. } = make::<avc_core::Samples<>>() { let _: std::vec::Vec<avc_core::Bag> = field; } match make::<avc_core::Samples<>>() { avc_core::Samples::Clips { 0: _ } => {} avc_core::Samples::Bags { 0: _ } => {} } }
fn avc_core_Samples_len<'this>(this: &'this (avc_core::Samples)) -> usize where  { <avc_core::Samples>::len(this) }
fn avc_core_Samples_is_empty<'this>(this: &'this (avc_core::Samples)) -> bool where  { <avc_core::Samples>::is_empty(this) }
fn avc_core_Samples_clips<'this>(this: &'this (avc_core::Samples)) -> &'this ([avc_core::Clip]) where  { <avc_core::Samples>::clips(this) }
fn avc_core_Samples_bags<'this>(this: &'this (avc_core::Samples)) -> &'this ([avc_core::Bag]) where  { <avc_core::Samples>::bags(this) }
fn avc_core_Samples_origins<'this>(this: &'this (avc_core::Samples)) -> impl std::iter::Iterator<Item = &'this (avc_core::Origin)> + std::clone::Clone where  { <avc_core::Samples>::origins(this) }
fn avc_core_Samples_features<'this>(this: &'this (avc_core::Samples)) -> impl std::iter::Iterator<Item = avc_core::ndarray::ArrayView2<'this, f32>> + std::clone::Clone where  { <avc_core::Samples>::features(this) }
fn avc_core_Samples_labels<'this>(this: &'this (avc_core::Samples)) -> impl std::iter::Iterator<Item = avc_core::Av> where  { <avc_core::Samples>::labels(this) }
fn avc_core_Samples_filter<'this>(this: &'this (avc_core::Samples), keep: impl std::ops::Fn(&'_ (avc_core::Origin)) -> bool) -> avc_core::Samples where  { <avc_core::Samples>::filter(this, keep) }
fn avc_core_Samples_part<'this>(this: &'this (avc_core::Samples), split: &'_ (avc_core::Split), part: avc_core::Part) -> avc_core::Samples where  { <avc_core::Samples>::part(this, split, part) }
const _: () = { fn wanted<>() where  avc_core::Samples: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::convert::From<std::vec::Vec<avc_core::Clip>> + std::convert::From<std::vec::Vec<avc_core::Bag>> {} fn found<>() where  { wanted::<>() } };
use avc_core::LabelScale as _;
fn avc_core_LabelScale<>() {  match make::<avc_core::LabelScale<>>() { avc_core::LabelScale { .. } => {} } }
const _: avc_core::LabelScale = <avc_core::LabelScale>::SIGNED;
const _: avc_core::LabelScale = <avc_core::LabelScale>::UNIT;
fn avc_core_LabelScale_new<>(low: f32, high: f32) -> std::result::Result<avc_core::LabelScale, avc_core::Error> where  { <avc_core::LabelScale>::new(low, high) }
fn avc_core_LabelScale_low<>(this: avc_core::LabelScale) -> f32 where  { <avc_core::LabelScale>::low(this) }
fn avc_core_LabelScale_high<>(this: avc_core::LabelScale) -> f32 where  { <avc_core::LabelScale>::high(this) }
fn avc_core_LabelScale_contains<>(this: avc_core::LabelScale, value: f32) -> bool where  { <avc_core::LabelScale>::contains(this, value) }
fn avc_core_LabelScale_convert<>(this: avc_core::LabelScale, value: f32, to: avc_core::LabelScale) -> f32 where  { <avc_core::LabelScale>::convert(this, value, to) }
const _: () = { fn wanted<>() where  avc_core::LabelScale: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::default::Default + std::fmt::Display + std::str::FromStr + std::convert::TryFrom<[f32; 2]> {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_core::LabelScale: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
const _: () = { fn wanted<>() where  [f32; 2]: std::convert::From<avc_core::LabelScale> {} fn found<>() where  { wanted::<>() } };
use avc_core::Part as _;
fn avc_core_Part<>() {  match make::<avc_core::Part<>>() { avc_core::Part::Train {  } => {} avc_core::Part::Validation {  } => {} avc_core::Part::Test {  } => {} } }
const _: [avc_core::Part; 3] = <avc_core::Part>::ALL;
const _: () = { fn wanted<>() where  avc_core::Part: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + std::cmp::PartialOrd + std::cmp::Ord + std::fmt::Display + std::str::FromStr {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_core::Part: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_core::Split as _;
fn avc_core_Split<>() {  match make::<avc_core::Split<>>() { avc_core::Split { .. } => {} } }
fn avc_core_Split_insert<'this>(this: &'this mut (avc_core::Split), origin: &'_ (avc_core::Origin), part: avc_core::Part) where  { <avc_core::Split>::insert(this, origin, part) }
fn avc_core_Split_ids<'this>(this: &'this (avc_core::Split), part: avc_core::Part) -> &'this (std::collections::BTreeSet<std::string::String>) where  { <avc_core::Split>::ids(this, part) }
fn avc_core_Split_subjects<'this>(this: &'this (avc_core::Split), part: avc_core::Part) -> &'this (std::collections::BTreeSet<std::string::String>) where  { <avc_core::Split>::subjects(this, part) }
fn avc_core_Split_part_of<'this>(this: &'this (avc_core::Split), origin: &'_ (avc_core::Origin)) -> std::option::Option<avc_core::Part> where  { <avc_core::Split>::part_of(this, origin) }
const _: () = { fn wanted<>() where  avc_core::Split: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_core::Split: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_core::Stream as _;
fn avc_core_Stream<>() {  match make::<avc_core::Stream<>>() { avc_core::Stream { .. } => {} } }
fn avc_core_Stream_new<>(seed: u64, purpose: &'_ (str), index: u64) -> avc_core::Stream where  { <avc_core::Stream>::new(seed, purpose, index) }
fn avc_core_Stream_bits<'this>(this: &'this mut (avc_core::Stream)) -> u64 where  { <avc_core::Stream>::bits(this) }
fn avc_core_Stream_uniform<'this>(this: &'this mut (avc_core::Stream), low: f64, high: f64) -> f64 where  { <avc_core::Stream>::uniform(this, low, high) }
fn avc_core_Stream_below<'this>(this: &'this mut (avc_core::Stream), count: usize) -> usize where  { <avc_core::Stream>::below(this, count) }
fn avc_core_Stream_normal<'this>(this: &'this mut (avc_core::Stream)) -> f64 where  { <avc_core::Stream>::normal(this) }
fn avc_core_Stream_shuffle<'this, T: >(this: &'this mut (avc_core::Stream), items: &'_ mut ([T])) where  { <avc_core::Stream>::shuffle(this, items) }
const _: () = { fn wanted<>() where  avc_core::Stream: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_core::AsClip as _;
fn avc_core_AsClip_as_clip<'this>(this: &'this (Own_avc_core_AsClip)) -> avc_core::ClipView<'this> where  { avc_core::AsClip::as_clip(this) }
struct Own_avc_core_AsClip; impl avc_core::AsClip for Own_avc_core_AsClip { fn as_clip(self: &'_ (Own_avc_core_AsClip)) -> avc_core::ClipView<'_> { make() } }
use avc_core::ClipView as _;
fn avc_core_ClipView<'a>() {  match make::<avc_core::ClipView<'a>>() { avc_core::ClipView { .. } => {} } }
fn avc_core_ClipView_new<'a>(features: avc_core::ndarray::ArrayView2<'a, f32>, labels: avc_core::Av<avc_core::ndarray::ArrayView1<'a, f32>>) -> std::result::Result<avc_core::ClipView<'a>, avc_core::Error> where  { <avc_core::ClipView<'a>>::new(features, labels) }
fn avc_core_ClipView_from_slices<'a>(features: &'a ([f32]), width: usize, labels: avc_core::Av<&'a ([f32])>) -> std::result::Result<avc_core::ClipView<'a>, avc_core::Error> where  { <avc_core::ClipView<'a>>::from_slices(features, width, labels) }
fn avc_core_ClipView_features<'this, 'a>(this: &'this (avc_core::ClipView<'a>)) -> avc_core::ndarray::ArrayView2<'a, f32> where  { <avc_core::ClipView<'a>>::features(this) }
fn avc_core_ClipView_labels<'this, 'a>(this: &'this (avc_core::ClipView<'a>)) -> avc_core::Av<avc_core::ndarray::ArrayView1<'a, f32>> where  { <avc_core::ClipView<'a>>::labels(this) }
fn avc_core_ClipView_frames<'this, 'a>(this: &'this (avc_core::ClipView<'a>)) -> usize where  { <avc_core::ClipView<'a>>::frames(this) }
fn avc_core_ClipView_width<'this, 'a>(this: &'this (avc_core::ClipView<'a>)) -> usize where  { <avc_core::ClipView<'a>>::width(this) }
fn avc_core_ClipView_valid_labels<'this, 'a>(this: &'this (avc_core::ClipView<'a>)) -> impl std::iter::Iterator<Item = avc_core::Av> + use<'a> where  { <avc_core::ClipView<'a>>::valid_labels(this) }
const _: () = { fn wanted<'a>() where  avc_core::ClipView<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug {} fn found<'a>() where  { wanted::<>() } };
const _: () = { fn wanted<>() where  avc_core::ClipView<'static>: avc_core::AsClip {} fn found<>() where  { wanted::<>() } };
use avc_core::usable_rows as _;
fn avc_core_usable_rows<>(features: avc_core::ndarray::ArrayView2<'_, f32>) -> impl std::iter::Iterator<Item = bool> where  { avc_core::usable_rows(features) }
use avc_core::windows as _;
fn avc_core_windows<>(frames: usize, length: std::num::NonZeroUsize) -> impl std::iter::Iterator<Item = std::ops::Range<usize>> where  { avc_core::windows(frames, length) }
}
#[rustfmt::skip]
mod of_avc_datasets {
use super::make;
use avc_datasets::synthetic as _;
use avc_datasets::synthetic::clips as _;
fn avc_datasets_synthetic_clips<>(people: usize, clips_each: usize, frames: usize, seed: u64) -> avc_datasets::Dataset where  { avc_datasets::synthetic::clips(people, clips_each, frames, seed) }
use avc_datasets::synthetic::bags as _;
fn avc_datasets_synthetic_bags<>(trials: usize, iterations: usize, seed: u64) -> avc_datasets::Dataset where  { avc_datasets::synthetic::bags(trials, iterations, seed) }
use avc_datasets::synthetic::write_sample as _;
fn avc_datasets_synthetic_write_sample<>(folder: &'_ (std::path::Path), seed: u64) -> std::result::Result<(), avc_datasets::Error> where  { avc_datasets::synthetic::write_sample(folder, seed) }
use avc_datasets::Av as _;
use avc_datasets::Bag as _;
use avc_datasets::Clip as _;
use avc_datasets::LabelScale as _;
use avc_datasets::Origin as _;
use avc_datasets::Part as _;
use avc_datasets::Samples as _;
use avc_datasets::Split as _;
use avc_datasets::Preparation as _;
use avc_datasets::Schema as _;
use avc_datasets::Dataset as _;
fn avc_datasets_Dataset<>() {  match make::<avc_datasets::Dataset<>>() { avc_datasets::Dataset { .. } => {} } }
fn avc_datasets_Dataset_open<>(path: &'_ (std::path::Path), options: &'_ (avc_datasets::Options)) -> std::result::Result<avc_datasets::Dataset, avc_datasets::Error> where  { <avc_datasets::Dataset>::open(path, options) }
fn avc_datasets_Dataset_open_all<>(paths: &'_ ([impl std::convert::AsRef<std::path::Path>]), options: &'_ (avc_datasets::Options)) -> std::result::Result<avc_datasets::Dataset, avc_datasets::Error> where  { <avc_datasets::Dataset>::open_all(paths, options) }
fn avc_datasets_Dataset_new<>(samples: impl std::convert::Into<avc_core::Samples>, schema: avc_features::Schema) -> avc_datasets::Dataset where  { <avc_datasets::Dataset>::new(samples, schema) }
fn avc_datasets_Dataset_samples<'this>(this: &'this (avc_datasets::Dataset)) -> &'this (avc_core::Samples) where  { <avc_datasets::Dataset>::samples(this) }
fn avc_datasets_Dataset_schema<'this>(this: &'this (avc_datasets::Dataset)) -> &'this (avc_features::Schema) where  { <avc_datasets::Dataset>::schema(this) }
fn avc_datasets_Dataset_declared_part<'this>(this: &'this (avc_datasets::Dataset), origin: &'_ (avc_core::Origin)) -> std::option::Option<avc_core::Part> where  { <avc_datasets::Dataset>::declared_part(this, origin) }
fn avc_datasets_Dataset_warnings<'this>(this: &'this (avc_datasets::Dataset)) -> &'this ([std::string::String]) where  { <avc_datasets::Dataset>::warnings(this) }
fn avc_datasets_Dataset_filter<'this>(this: &'this (avc_datasets::Dataset), keep: impl std::ops::Fn(&'_ (avc_core::Origin)) -> bool) -> avc_datasets::Dataset where  { <avc_datasets::Dataset>::filter(this, keep) }
fn avc_datasets_Dataset_into_bags<>(this: avc_datasets::Dataset, frames: std::num::NonZeroUsize) -> avc_datasets::Dataset where  { <avc_datasets::Dataset>::into_bags(this, frames) }
fn avc_datasets_Dataset_convert<>(this: avc_datasets::Dataset, fps: std::option::Option<f64>, scale: avc_core::LabelScale) -> std::result::Result<avc_datasets::Dataset, avc_datasets::Error> where  { <avc_datasets::Dataset>::convert(this, fps, scale) }
fn avc_datasets_Dataset_split<'this>(this: &'this (avc_datasets::Dataset), by: std::option::Option<avc_datasets::SplitBy>, seed: u64) -> std::result::Result<avc_core::Split, avc_datasets::Error> where  { <avc_datasets::Dataset>::split(this, by, seed) }
const _: () = { fn wanted<>() where  avc_datasets::Dataset: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Error as _;
fn avc_datasets_Error<>() { if let avc_datasets::Error::Files { 0: field, .. } = make::<avc_datasets::Error<>>() { let _: std::vec::Vec<avc_features::Error> = field; } if let avc_datasets::Error::Unjoinable { 0: field, .. } = make::<avc_datasets::Error<>>() { let _: std::string::String = field; } if let avc_datasets::Error::TooFewGroups { by: field, .. } = make::<avc_datasets::Error<>>() { let _: avc_datasets::SplitBy = field; } if let avc_datasets::Error::TooFewGroups { needed: field, .. } = make::<avc_datasets::Error<>>() { let _: usize = field; } if let avc_datasets::Error::TooFewGroups { found: field, .. } = make::<avc_datasets::Error<>>() { let _: usize = field; } if let avc_datasets::Error::EmptyPart { 0: field, .. } = make::<avc_datasets::Error<>>() { let _: avc_core::Part = field; } if let avc_datasets::Error::Leak { blend: field, .. } = make::<avc_datasets::Error<>>() { let _: std::string::String = field; } if let avc_datasets::Error::Leak { parent: field, .. } = make::<avc_datasets::Error<>>() { let _: std::string::String = field; } if let avc_datasets::Error::Leak { part: field, .. } = make::<avc_datasets::Error<>>() { let _: avc_core::Part = field; } match make::<avc_datasets::Error<>>() { avc_datasets::Error::Files { 0: _ } => {} avc_datasets::Error::Unjoinable { 0: _ } => {} avc_datasets::Error::TooFewGroups { by: _, needed: _, found: _ } => {} avc_datasets::Error::EmptyPart { 0: _ } => {} avc_datasets::Error::Leak { blend: _, parent: _, part: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_datasets::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::error::Error + std::fmt::Display + std::convert::From<avc_features::Error> + std::convert::From<avc_core::FileError> {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Inspection as _;
fn avc_datasets_Inspection<>() {  match make::<avc_datasets::Inspection<>>() { avc_datasets::Inspection { .. } => {} } }
fn avc_datasets_Inspection_of<>(path: &'_ (std::path::Path), options: &'_ (avc_datasets::Options)) -> std::result::Result<avc_datasets::Inspection, avc_datasets::Error> where  { <avc_datasets::Inspection>::of(path, options) }
fn avc_datasets_Inspection_problems<'this>(this: &'this (avc_datasets::Inspection)) -> &'this ([std::string::String]) where  { <avc_datasets::Inspection>::problems(this) }
const _: () = { fn wanted<>() where  avc_datasets::Inspection: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Labels as _;
fn avc_datasets_Labels<>() {  match make::<avc_datasets::Labels<>>() { avc_datasets::Labels { .. } => {} } }
fn avc_datasets_Labels_align<>(this: avc_datasets::Labels, track: &'_ mut (avc_features::Track), options: &'_ (avc_datasets::Options), warnings: &'_ mut (std::vec::Vec<std::string::String>)) -> std::result::Result<std::vec::Vec<avc_core::Av>, avc_features::Error> where  { <avc_datasets::Labels>::align(this, track, options, warnings) }
fn avc_datasets_Labels_matched_to<'this>(this: &'this (avc_datasets::Labels), truth: &'_ (avc_datasets::Labels), trim: bool) -> std::result::Result<std::vec::Vec<avc_core::Av>, avc_features::Error> where  { <avc_datasets::Labels>::matched_to(this, truth, trim) }
fn avc_datasets_Labels_read<>(path: &'_ (std::path::Path), scale: std::option::Option<avc_core::LabelScale>) -> std::result::Result<avc_datasets::Labels, avc_features::Error> where  { <avc_datasets::Labels>::read(path, scale) }
fn avc_datasets_Labels_named<>(source: &'_ (std::path::Path), values: std::vec::Vec<avc_core::Av>, times: std::option::Option<std::vec::Vec<f64>>) -> avc_datasets::Labels where  { <avc_datasets::Labels>::named(source, values, times) }
fn avc_datasets_Labels_path<'this>(this: &'this (avc_datasets::Labels)) -> &'this (std::path::Path) where  { <avc_datasets::Labels>::path(this) }
fn avc_datasets_Labels_values<'this>(this: &'this (avc_datasets::Labels)) -> &'this ([avc_core::Av]) where  { <avc_datasets::Labels>::values(this) }
fn avc_datasets_Labels_times<'this>(this: &'this (avc_datasets::Labels)) -> std::option::Option<&'this ([f64])> where  { <avc_datasets::Labels>::times(this) }
fn avc_datasets_Labels_sample_at<'this>(this: &'this (avc_datasets::Labels), times: &'_ ([f64])) -> std::result::Result<std::option::Option<std::vec::Vec<avc_core::Av>>, avc_features::Error> where  { <avc_datasets::Labels>::sample_at(this, times) }
fn avc_datasets_Labels_write<'this>(this: &'this (avc_datasets::Labels), path: &'_ (std::path::Path)) -> std::result::Result<(), avc_features::Error> where  { <avc_datasets::Labels>::write(this, path) }
const _: () = { fn wanted<>() where  avc_datasets::Labels: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Entry as _;
fn avc_datasets_Entry<>() {  match make::<avc_datasets::Entry<>>() { avc_datasets::Entry { .. } => {} } }
fn avc_datasets_Entry_origin<'this>(this: &'this (avc_datasets::Entry)) -> &'this (avc_core::Origin) where  { <avc_datasets::Entry>::origin(this) }
fn avc_datasets_Entry_media<'this>(this: &'this (avc_datasets::Entry)) -> std::option::Option<&'this (std::path::Path)> where  { <avc_datasets::Entry>::media(this) }
fn avc_datasets_Entry_stretch<'this>(this: &'this (avc_datasets::Entry)) -> std::option::Option<std::ops::Range<f64>> where  { <avc_datasets::Entry>::stretch(this) }
fn avc_datasets_Entry_part<'this>(this: &'this (avc_datasets::Entry)) -> std::option::Option<avc_core::Part> where  { <avc_datasets::Entry>::part(this) }
fn avc_datasets_Entry_bag_label<'this>(this: &'this (avc_datasets::Entry)) -> std::option::Option<(avc_core::Av, std::option::Option<f32>)> where  { <avc_datasets::Entry>::bag_label(this) }
fn avc_datasets_Entry_read_labels<'this>(this: &'this (avc_datasets::Entry), scale: avc_core::LabelScale, trim: bool) -> std::result::Result<std::option::Option<avc_datasets::Labels>, avc_features::Error> where  { <avc_datasets::Entry>::read_labels(this, scale, trim) }
const _: () = { fn wanted<>() where  avc_datasets::Entry: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Layout as _;
fn avc_datasets_Layout<>() {  match make::<avc_datasets::Layout<>>() { avc_datasets::Layout::Manifest {  } => {} avc_datasets::Layout::Sewa {  } => {} avc_datasets::Layout::HriAvc {  } => {} avc_datasets::Layout::Ratings {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_datasets::Layout: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Listing as _;
fn avc_datasets_Listing<>() {  match make::<avc_datasets::Listing<>>() { avc_datasets::Listing { .. } => {} } }
fn avc_datasets_Listing_find<>(path: &'_ (std::path::Path), options: &'_ (avc_datasets::Options)) -> std::result::Result<std::option::Option<avc_datasets::Listing>, avc_features::Error> where  { <avc_datasets::Listing>::find(path, options) }
fn avc_datasets_Listing_of_ratings<>(table: &'_ (std::path::Path), root: &'_ (std::path::Path), recordings: &'_ ([(std::string::String, std::path::PathBuf)]), options: &'_ (avc_datasets::Options)) -> std::result::Result<avc_datasets::Listing, avc_features::Error> where  { <avc_datasets::Listing>::of_ratings(table, root, recordings, options) }
fn avc_datasets_Listing_layout<'this>(this: &'this (avc_datasets::Listing)) -> avc_datasets::Layout where  { <avc_datasets::Listing>::layout(this) }
fn avc_datasets_Listing_scale<'this>(this: &'this (avc_datasets::Listing)) -> avc_core::LabelScale where  { <avc_datasets::Listing>::scale(this) }
fn avc_datasets_Listing_entries<'this>(this: &'this (avc_datasets::Listing)) -> &'this ([avc_datasets::Entry]) where  { <avc_datasets::Listing>::entries(this) }
fn avc_datasets_Listing_problems<'this>(this: &'this (avc_datasets::Listing)) -> &'this ([avc_features::Error]) where  { <avc_datasets::Listing>::problems(this) }
fn avc_datasets_Listing_warnings<'this>(this: &'this (avc_datasets::Listing)) -> &'this ([std::string::String]) where  { <avc_datasets::Listing>::warnings(this) }
const _: () = { fn wanted<>() where  avc_datasets::Listing: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_datasets::SewaName as _;
fn avc_datasets_SewaName<>() { if let avc_datasets::SewaName { culture: field, .. } = make::<avc_datasets::SewaName<>>() { let _: std::string::String = field; } if let avc_datasets::SewaName { session: field, .. } = make::<avc_datasets::SewaName<>>() { let _: std::string::String = field; } if let avc_datasets::SewaName { subject: field, .. } = make::<avc_datasets::SewaName<>>() { let _: std::string::String = field; } match make::<avc_datasets::SewaName<>>() { avc_datasets::SewaName { culture: _, session: _, subject: _, .. } => {} } }
fn avc_datasets_SewaName_parse<>(segment: &'_ (str)) -> std::option::Option<avc_datasets::SewaName> where  { <avc_datasets::SewaName>::parse(segment) }
const _: () = { fn wanted<>() where  avc_datasets::SewaName: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_datasets::recorded_extractor as _;
fn avc_datasets_recorded_extractor<>(file: &'_ (std::path::Path)) -> std::result::Result<std::option::Option<std::string::String>, avc_features::Error> where  { avc_datasets::recorded_extractor(file) }
use avc_datasets::Options as _;
fn avc_datasets_Options<>() { if let avc_datasets::Options { features: field, .. } = make::<avc_datasets::Options<>>() { let _: std::option::Option<std::path::PathBuf> = field; } if let avc_datasets::Options { label_range: field, .. } = make::<avc_datasets::Options<>>() { let _: std::option::Option<avc_core::LabelScale> = field; } if let avc_datasets::Options { fps: field, .. } = make::<avc_datasets::Options<>>() { let _: std::option::Option<f64> = field; } if let avc_datasets::Options { trim: field, .. } = make::<avc_datasets::Options<>>() { let _: bool = field; } if let avc_datasets::Options { columns: field, .. } = make::<avc_datasets::Options<>>() { let _: std::vec::Vec<std::string::String> = field; } if let avc_datasets::Options { delay: field, .. } = make::<avc_datasets::Options<>>() { let _: f64 = field; } if let avc_datasets::Options { preparation: field, .. } = make::<avc_datasets::Options<>>() { let _: avc_features::Preparation = field; } if let avc_datasets::Options { rating: field, .. } = make::<avc_datasets::Options<>>() { let _: avc_datasets::Rating = field; } if let avc_datasets::Options { keep_excluded: field, .. } = make::<avc_datasets::Options<>>() { let _: bool = field; } if let avc_datasets::Options { drop_warm_up: field, .. } = make::<avc_datasets::Options<>>() { let _: bool = field; } match make::<avc_datasets::Options<>>() { avc_datasets::Options { features: _, label_range: _, fps: _, trim: _, columns: _, delay: _, preparation: _, rating: _, keep_excluded: _, drop_warm_up: _, .. } => {} } }
fn avc_datasets_Options_for_bags<'this>(this: &'this (avc_datasets::Options)) -> avc_features::Preparation where  { <avc_datasets::Options>::for_bags(this) }
fn avc_datasets_Options_matching<>(this: avc_datasets::Options, schema: &'_ (avc_features::Schema)) -> avc_datasets::Options where  { <avc_datasets::Options>::matching(this, schema) }
const _: () = { fn wanted<>() where  avc_datasets::Options: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_datasets::Rating as _;
fn avc_datasets_Rating<>() {  match make::<avc_datasets::Rating<>>() { avc_datasets::Rating::A {  } => {} avc_datasets::Rating::V {  } => {} avc_datasets::Rating::Av {  } => {} } }
const _: () = { fn wanted<>() where  avc_datasets::Rating: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_datasets::Rating: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_datasets::SplitBy as _;
fn avc_datasets_SplitBy<>() {  match make::<avc_datasets::SplitBy<>>() { avc_datasets::SplitBy::Subject {  } => {} avc_datasets::SplitBy::Sample {  } => {} avc_datasets::SplitBy::Trial {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_datasets::SplitBy: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_datasets::SplitBy: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_datasets::check_leaks as _;
fn avc_datasets_check_leaks<>(samples: &'_ (avc_core::Samples), split: &'_ (avc_core::Split)) -> std::result::Result<std::vec::Vec<std::string::String>, avc_datasets::Error> where  { avc_datasets::check_leaks(samples, split) }
use avc_datasets::draw_split as _;
fn avc_datasets_draw_split<>(samples: &'_ (avc_core::Samples), by: avc_datasets::SplitBy, seed: u64) -> std::result::Result<avc_core::Split, avc_datasets::Error> where  { avc_datasets::draw_split(samples, by, seed) }
use avc_datasets::folds as _;
fn avc_datasets_folds<>(samples: &'_ (avc_core::Samples), by: avc_datasets::SplitBy, count: usize, seed: u64) -> std::result::Result<std::vec::Vec<avc_core::Split>, avc_datasets::Error> where  { avc_datasets::folds(samples, by, count, seed) }
use avc_datasets::hold_out as _;
fn avc_datasets_hold_out<>(samples: &'_ (avc_core::Samples), by: avc_datasets::SplitBy, share: f64, part: avc_core::Part, seed: u64) -> std::result::Result<avc_core::Split, avc_datasets::Error> where  { avc_datasets::hold_out(samples, by, share, part, seed) }
use avc_datasets::ManifestRow as _;
fn avc_datasets_ManifestRow<>() { if let avc_datasets::ManifestRow { origin: field, .. } = make::<avc_datasets::ManifestRow<>>() { let _: avc_core::Origin = field; } if let avc_datasets::ManifestRow { part: field, .. } = make::<avc_datasets::ManifestRow<>>() { let _: std::option::Option<avc_core::Part> = field; } if let avc_datasets::ManifestRow { fps: field, .. } = make::<avc_datasets::ManifestRow<>>() { let _: std::option::Option<f64> = field; } if let avc_datasets::ManifestRow { weight: field, .. } = make::<avc_datasets::ManifestRow<>>() { let _: std::option::Option<f32> = field; } if let avc_datasets::ManifestRow { comfort: field, .. } = make::<avc_datasets::ManifestRow<>>() { let _: std::option::Option<f32> = field; } match make::<avc_datasets::ManifestRow<>>() { avc_datasets::ManifestRow { origin: _, part: _, fps: _, weight: _, comfort: _, .. } => {} } }
fn avc_datasets_ManifestRow_new<>(origin: avc_core::Origin) -> avc_datasets::ManifestRow where  { <avc_datasets::ManifestRow>::new(origin) }
const _: () = { fn wanted<>() where  avc_datasets::ManifestRow: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_datasets::ManifestWriter as _;
fn avc_datasets_ManifestWriter<>() {  match make::<avc_datasets::ManifestWriter<>>() { avc_datasets::ManifestWriter { .. } => {} } }
fn avc_datasets_ManifestWriter_create<>(folder: &'_ (std::path::Path)) -> std::result::Result<avc_datasets::ManifestWriter, avc_datasets::Error> where  { <avc_datasets::ManifestWriter>::create(folder) }
fn avc_datasets_ManifestWriter_add_clip<'this>(this: &'this mut (avc_datasets::ManifestWriter), row: &'_ (avc_datasets::ManifestRow), clip: &'_ (avc_core::Clip)) -> std::result::Result<(), avc_datasets::Error> where  { <avc_datasets::ManifestWriter>::add_clip(this, row, clip) }
fn avc_datasets_ManifestWriter_add_unlabelled<'this>(this: &'this mut (avc_datasets::ManifestWriter), row: &'_ (avc_datasets::ManifestRow), features: avc_core::ndarray::ArrayView2<'_, f32>) -> std::result::Result<(), avc_datasets::Error> where  { <avc_datasets::ManifestWriter>::add_unlabelled(this, row, features) }
fn avc_datasets_ManifestWriter_add_bag<'this>(this: &'this mut (avc_datasets::ManifestWriter), row: &'_ (avc_datasets::ManifestRow), features: avc_core::ndarray::ArrayView2<'_, f32>, label: avc_core::Av) -> std::result::Result<(), avc_datasets::Error> where  { <avc_datasets::ManifestWriter>::add_bag(this, row, features, label) }
fn avc_datasets_ManifestWriter_finish<>(this: avc_datasets::ManifestWriter, schema: &'_ (avc_features::Schema)) -> std::result::Result<(), avc_datasets::Error> where  { <avc_datasets::ManifestWriter>::finish(this, schema) }
const _: () = { fn wanted<>() where  avc_datasets::ManifestWriter: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_experiments {
use super::make;
use avc_experiments::Architecture as _;
use avc_experiments::Device as _;
use avc_experiments::write_blends as _;
fn avc_experiments_write_blends<>(data: &'_ (avc_datasets::Dataset), augmenter: &'_ (avc_augment::Augmenter), clip_frames: std::option::Option<std::num::NonZeroUsize>, out: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_augment::Balance, avc_experiments::Error> where  { avc_experiments::write_blends(data, augmenter, clip_frames, out, observer) }
use avc_experiments::Error as _;
fn avc_experiments_Error<>() { if let avc_experiments::Error::Unsuitable { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: std::string::String = field; } if let avc_experiments::Error::OtherRun { folder: field, .. } = make::<avc_experiments::Error<>>() { let _: std::path::PathBuf = field; } if let avc_experiments::Error::OtherRun { difference: field, .. } = make::<avc_experiments::Error<>>() { let _: std::string::String = field; } if let avc_experiments::Error::Busy { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: std::path::PathBuf = field; } if let avc_experiments::Error::File { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_core::FileError = field; } if let avc_experiments::Error::Input { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_features::Error = field; } if let avc_experiments::Error::Dataset { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_datasets::Error = field; } if let avc_experiments::Error::Augment { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_augment::Error = field; } if let avc_experiments::Error::Model { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_models::Error = field; } if let avc_experiments::Error::Vision { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_vision::Error = field; } if let avc_experiments::Error::Metrics { 0: field, .. } = make::<avc_experiments::Error<>>() { let _: avc_metrics::Error = field; } match make::<avc_experiments::Error<>>() { avc_experiments::Error::Unsuitable { 0: _ } => {} avc_experiments::Error::OtherRun { folder: _, difference: _ } => {} avc_experiments::Error::Busy { 0: _ } => {} avc_experiments::Error::File { 0: _ } => {} avc_experiments::Error::Input { 0: _ } => {} avc_experiments::Error::Dataset { 0: _ } => {} avc_experiments::Error::Augment { 0: _ } => {} avc_experiments::Error::Model { 0: _ } => {} avc_experiments::Error::Vision { 0: _ } => {} avc_experiments::Error::Metrics { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_experiments::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + std::convert::From<avc_core::FileError> + std::convert::From<avc_features::Error> + std::convert::From<avc_datasets::Error> + std::convert::From<avc_augment::Error> + std::convert::From<avc_models::Error> + std::convert::From<avc_vision::Error> + std::convert::From<avc_metrics::Error> {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Evaluation as _;
fn avc_experiments_Evaluation<>() {  match make::<avc_experiments::Evaluation<>>() { avc_experiments::Evaluation { .. } => {} } }
fn avc_experiments_Evaluation_of<>(model: &'_ (avc_models::Model), data: &'_ (avc_datasets::Dataset)) -> std::result::Result<avc_experiments::Evaluation, avc_experiments::Error> where  { <avc_experiments::Evaluation>::of(model, data) }
fn avc_experiments_Evaluation_of_part<>(model: &'_ (avc_models::Model), data: &'_ (avc_datasets::Dataset), part: std::option::Option<avc_core::Part>, observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_experiments::Evaluation, avc_experiments::Error> where  { <avc_experiments::Evaluation>::of_part(model, data, part, observer) }
fn avc_experiments_Evaluation_scorecard<'this>(this: &'this (avc_experiments::Evaluation)) -> avc_experiments::Scorecard where  { <avc_experiments::Evaluation>::scorecard(this) }
fn avc_experiments_Evaluation_pooled<'this>(this: &'this (avc_experiments::Evaluation), pooling: avc_metrics::Pooling) -> avc_experiments::Scorecard where  { <avc_experiments::Evaluation>::pooled(this, pooling) }
fn avc_experiments_Evaluation_with_intervals<'this>(this: &'this (avc_experiments::Evaluation), pooling: avc_metrics::Pooling, against: std::option::Option<&'_ (avc_experiments::Evaluation)>, seed: u64) -> std::result::Result<avc_experiments::Scorecard, avc_experiments::Error> where  { <avc_experiments::Evaluation>::with_intervals(this, pooling, against, seed) }
fn avc_experiments_Evaluation_write_predictions<'this>(this: &'this (avc_experiments::Evaluation), folder: &'_ (std::path::Path)) -> std::result::Result<(), avc_experiments::Error> where  { <avc_experiments::Evaluation>::write_predictions(this, folder) }
fn avc_experiments_Evaluation_of_files<>(truth: &'_ (std::path::Path), predicted: &'_ (std::path::Path), scale: std::option::Option<avc_core::LabelScale>, trim: bool, observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_experiments::Evaluation, avc_experiments::Error> where  { <avc_experiments::Evaluation>::of_files(truth, predicted, scale, trim, observer) }
const _: () = { fn wanted<>() where  avc_experiments::Evaluation: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Extraction as _;
fn avc_experiments_Extraction<>() { if let avc_experiments::Extraction { labels: field, .. } = make::<avc_experiments::Extraction<>>() { let _: std::option::Option<std::path::PathBuf> = field; } if let avc_experiments::Extraction { options: field, .. } = make::<avc_experiments::Extraction<>>() { let _: avc_datasets::Options = field; } if let avc_experiments::Extraction { shard: field, .. } = make::<avc_experiments::Extraction<>>() { let _: avc_experiments::Shard = field; } match make::<avc_experiments::Extraction<>>() { avc_experiments::Extraction { labels: _, options: _, shard: _, .. } => {} } }
fn avc_experiments_Extraction_run<'this>(this: &'this (avc_experiments::Extraction), input: &'_ (std::path::Path), out: &'_ (std::path::Path), finder: &'_ (avc_vision::FaceFinder), extractor: &'_ (dyn avc_vision::Extractor), observer: avc_experiments::Observer<'_>) -> std::result::Result<std::option::Option<avc_experiments::ExtractionSummary>, avc_experiments::Error> where  { <avc_experiments::Extraction>::run(this, input, out, finder, extractor, observer) }
const _: () = { fn wanted<>() where  avc_experiments::Extraction: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_experiments::ExtractionSummary as _;
fn avc_experiments_ExtractionSummary<>() { if let avc_experiments::ExtractionSummary { samples: field, .. } = make::<avc_experiments::ExtractionSummary<>>() { let _: usize = field; } if let avc_experiments::ExtractionSummary { frames: field, .. } = make::<avc_experiments::ExtractionSummary<>>() { let _: usize = field; } if let avc_experiments::ExtractionSummary { without_face: field, .. } = make::<avc_experiments::ExtractionSummary<>>() { let _: usize = field; } if let avc_experiments::ExtractionSummary { turned_away: field, .. } = make::<avc_experiments::ExtractionSummary<>>() { let _: usize = field; } if let avc_experiments::ExtractionSummary { left_out: field, .. } = make::<avc_experiments::ExtractionSummary<>>() { let _: std::vec::Vec<std::string::String> = field; } match make::<avc_experiments::ExtractionSummary<>>() { avc_experiments::ExtractionSummary { samples: _, frames: _, without_face: _, turned_away: _, left_out: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_experiments::ExtractionSummary: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Predictor as _;
fn avc_experiments_Predictor<'a>() { if let avc_experiments::Predictor { model: field, .. } = make::<avc_experiments::Predictor<'a>>() { let _: &'a (avc_models::Model) = field; } if let avc_experiments::Predictor { fps: field, .. } = make::<avc_experiments::Predictor<'a>>() { let _: std::option::Option<f64> = field; } if let avc_experiments::Predictor { pose: field, .. } = make::<avc_experiments::Predictor<'a>>() { let _: std::option::Option<std::path::PathBuf> = field; } match make::<avc_experiments::Predictor<'a>>() { avc_experiments::Predictor { model: _, fps: _, pose: _, .. } => {} } }
fn avc_experiments_Predictor_media<'this>(this: &'this (avc_experiments::Predictor<'_>), input: &'_ (std::path::Path), finder: &'_ (avc_vision::FaceFinder), extractor: &'_ (dyn avc_vision::Extractor), out: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_models::Prediction, avc_experiments::Error> where  { <avc_experiments::Predictor<'_>>::media(this, input, finder, extractor, out, observer) }
fn avc_experiments_Predictor_new<'a>(model: &'a (avc_models::Model)) -> avc_experiments::Predictor<'a> where  { <avc_experiments::Predictor<'a>>::new(model) }
fn avc_experiments_Predictor_features<'this, 'a>(this: &'this (avc_experiments::Predictor<'a>), input: &'_ (std::path::Path), out: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_models::Prediction, avc_experiments::Error> where  { <avc_experiments::Predictor<'a>>::features(this, input, out, observer) }
const _: () = { fn wanted<'a>() where  avc_experiments::Predictor<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::clone::Clone + std::fmt::Debug {} fn found<'a>() where  { wanted::<>() } };
use avc_experiments::Event as _;
fn avc_experiments_Event<'a>() { if let avc_experiments::Event::Warning { 0: field, .. } = make::<avc_experiments::Event<'a>>() { let _: &'a (str) = field; } if let avc_experiments::Event::Progress { done: field, .. } = make::<avc_experiments::Event<'a>>() { let _: usize = field; } if let avc_experiments::Event::Progress { total: field, .. } = make::<avc_experiments::Event<'a>>() { let _: usize = field; } if let avc_experiments::Event::Progress { note: field, .. } = make::<avc_experiments::Event<'a>>() { let _: &'a (str) = field; } match make::<avc_experiments::Event<'a>>() { avc_experiments::Event::Warning { 0: _ } => {} avc_experiments::Event::Progress { done: _, total: _, note: _, .. } => {} _ => {} } }
const _: () = { fn wanted<'a>() where  avc_experiments::Event<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug {} fn found<'a>() where  { wanted::<>() } };
use avc_experiments::Observer as _;
fn avc_experiments_Observer<'a>(value: avc_experiments::Observer<'a>) -> &'a (dyn std::ops::Fn(avc_experiments::Event<'_>) + std::marker::Sync) { value }
use avc_experiments::Shard as _;
fn avc_experiments_Shard<>() {  match make::<avc_experiments::Shard<>>() { avc_experiments::Shard { .. } => {} } }
const _: avc_experiments::Shard = <avc_experiments::Shard>::WHOLE;
const _: () = { fn wanted<>() where  avc_experiments::Shard: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + std::str::FromStr {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Recipe as _;
fn avc_experiments_Recipe<>() { if let avc_experiments::Recipe { network: field, .. } = make::<avc_experiments::Recipe<>>() { let _: avc_models::Network = field; } if let avc_experiments::Recipe { training: field, .. } = make::<avc_experiments::Recipe<>>() { let _: avc_models::Training = field; } if let avc_experiments::Recipe { augment: field, .. } = make::<avc_experiments::Recipe<>>() { let _: std::option::Option<avc_augment::Builder> = field; } if let avc_experiments::Recipe { clip_frames: field, .. } = make::<avc_experiments::Recipe<>>() { let _: std::option::Option<std::num::NonZeroUsize> = field; } if let avc_experiments::Recipe { train_on_validation: field, .. } = make::<avc_experiments::Recipe<>>() { let _: bool = field; } if let avc_experiments::Recipe { device: field, .. } = make::<avc_experiments::Recipe<>>() { let _: avc_models::Device = field; } match make::<avc_experiments::Recipe<>>() { avc_experiments::Recipe { network: _, training: _, augment: _, clip_frames: _, train_on_validation: _, device: _, .. } => {} } }
fn avc_experiments_Recipe_paper<>(architecture: avc_models::Architecture) -> avc_experiments::Recipe where  { <avc_experiments::Recipe>::paper(architecture) }
fn avc_experiments_Recipe_recommended<>(architecture: avc_models::Architecture) -> avc_experiments::Recipe where  { <avc_experiments::Recipe>::recommended(architecture) }
fn avc_experiments_Recipe_train<'this>(this: &'this (avc_experiments::Recipe), data: &'_ (avc_datasets::Dataset), split: &'_ (avc_core::Split), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_models::Trained, avc_experiments::Error> where  { <avc_experiments::Recipe>::train(this, data, split, observer) }
fn avc_experiments_Recipe_fine_tune<'this>(this: &'this (avc_experiments::Recipe), model: &'_ (avc_models::Model), data: &'_ (avc_datasets::Dataset), split: &'_ (avc_core::Split), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_models::Trained, avc_experiments::Error> where  { <avc_experiments::Recipe>::fine_tune(this, model, data, split, observer) }
const _: () = { fn wanted<>() where  avc_experiments::Recipe: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_experiments::RunSummary as _;
fn avc_experiments_RunSummary<>() { if let avc_experiments::RunSummary { model: field, .. } = make::<avc_experiments::RunSummary<>>() { let _: std::path::PathBuf = field; } if let avc_experiments::RunSummary { kept_epoch: field, .. } = make::<avc_experiments::RunSummary<>>() { let _: usize = field; } if let avc_experiments::RunSummary { validation: field, .. } = make::<avc_experiments::RunSummary<>>() { let _: std::option::Option<avc_experiments::Scorecard> = field; } if let avc_experiments::RunSummary { test: field, .. } = make::<avc_experiments::RunSummary<>>() { let _: std::option::Option<avc_experiments::Scorecard> = field; } match make::<avc_experiments::RunSummary<>>() { avc_experiments::RunSummary { model: _, kept_epoch: _, validation: _, test: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_experiments::RunSummary: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_experiments::TrainingRun as _;
fn avc_experiments_TrainingRun<>() { if let avc_experiments::TrainingRun { recipe: field, .. } = make::<avc_experiments::TrainingRun<>>() { let _: avc_experiments::Recipe = field; } if let avc_experiments::TrainingRun { split_by: field, .. } = make::<avc_experiments::TrainingRun<>>() { let _: std::option::Option<avc_datasets::SplitBy> = field; } if let avc_experiments::TrainingRun { init: field, .. } = make::<avc_experiments::TrainingRun<>>() { let _: std::option::Option<avc_models::Model> = field; } match make::<avc_experiments::TrainingRun<>>() { avc_experiments::TrainingRun { recipe: _, split_by: _, init: _, .. } => {} } }
fn avc_experiments_TrainingRun_new<>(recipe: avc_experiments::Recipe) -> avc_experiments::TrainingRun where  { <avc_experiments::TrainingRun>::new(recipe) }
fn avc_experiments_TrainingRun_run<'this>(this: &'this (avc_experiments::TrainingRun), data: &'_ (avc_datasets::Dataset), folder: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<avc_experiments::RunSummary, avc_experiments::Error> where  { <avc_experiments::TrainingRun>::run(this, data, folder, observer) }
const _: () = { fn wanted<>() where  avc_experiments::TrainingRun: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Scorecard as _;
fn avc_experiments_Scorecard<>() {  match make::<avc_experiments::Scorecard<>>() { avc_experiments::Scorecard { .. } => {} } }
fn avc_experiments_Scorecard_n<'this>(this: &'this (avc_experiments::Scorecard)) -> u64 where  { <avc_experiments::Scorecard>::n(this) }
fn avc_experiments_Scorecard_scores<'this>(this: &'this (avc_experiments::Scorecard)) -> avc_core::Av<avc_metrics::Scores> where  { <avc_experiments::Scorecard>::scores(this) }
fn avc_experiments_Scorecard_mean_ccc<'this>(this: &'this (avc_experiments::Scorecard)) -> std::option::Option<f64> where  { <avc_experiments::Scorecard>::mean_ccc(this) }
const _: () = { fn wanted<>() where  avc_experiments::Scorecard: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Comparison as _;
fn avc_experiments_Comparison<>() { if let avc_experiments::Comparison { arms: field, .. } = make::<avc_experiments::Comparison<>>() { let _: std::vec::Vec<(std::string::String, avc_experiments::Recipe)> = field; } if let avc_experiments::Comparison { folds: field, .. } = make::<avc_experiments::Comparison<>>() { let _: usize = field; } if let avc_experiments::Comparison { seeds: field, .. } = make::<avc_experiments::Comparison<>>() { let _: usize = field; } if let avc_experiments::Comparison { equal_steps: field, .. } = make::<avc_experiments::Comparison<>>() { let _: bool = field; } if let avc_experiments::Comparison { include_test: field, .. } = make::<avc_experiments::Comparison<>>() { let _: bool = field; } if let avc_experiments::Comparison { shard: field, .. } = make::<avc_experiments::Comparison<>>() { let _: avc_experiments::Shard = field; } match make::<avc_experiments::Comparison<>>() { avc_experiments::Comparison { arms: _, folds: _, seeds: _, equal_steps: _, include_test: _, shard: _, .. } => {} } }
fn avc_experiments_Comparison_ablation<>(recipe: &'_ (avc_experiments::Recipe)) -> avc_experiments::Comparison where  { <avc_experiments::Comparison>::ablation(recipe) }
fn avc_experiments_Comparison_new<>(arms: impl std::iter::IntoIterator<Item = (std::string::String, avc_experiments::Recipe)>) -> avc_experiments::Comparison where  { <avc_experiments::Comparison>::new(arms) }
fn avc_experiments_Comparison_run<'this>(this: &'this (avc_experiments::Comparison), data: &'_ (avc_datasets::Dataset), folder: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<std::option::Option<avc_experiments::ComparisonReport>, avc_experiments::Error> where  { <avc_experiments::Comparison>::run(this, data, folder, observer) }
const _: () = { fn wanted<>() where  avc_experiments::Comparison: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_experiments::ComparisonReport as _;
fn avc_experiments_ComparisonReport<>() {  match make::<avc_experiments::ComparisonReport<>>() { avc_experiments::ComparisonReport { .. } => {} } }
fn avc_experiments_ComparisonReport_mean_cccs<'this>(this: &'this (avc_experiments::ComparisonReport)) -> impl std::iter::Iterator<Item = (&'this (str), f64)> where  { <avc_experiments::ComparisonReport>::mean_cccs(this) }
const _: () = { fn wanted<>() where  avc_experiments::ComparisonReport: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Figures as _;
fn avc_experiments_Figures<>() { if let avc_experiments::Figures { ccc: field, .. } = make::<avc_experiments::Figures<>>() { let _: std::option::Option<f64> = field; } if let avc_experiments::Figures { pcc: field, .. } = make::<avc_experiments::Figures<>>() { let _: std::option::Option<f64> = field; } if let avc_experiments::Figures { rmse: field, .. } = make::<avc_experiments::Figures<>>() { let _: std::option::Option<f64> = field; } match make::<avc_experiments::Figures<>>() { avc_experiments::Figures { ccc: _, pcc: _, rmse: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_experiments::Figures: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + serde::Serialize + std::convert::From<avc_metrics::Scores> {} fn found<>() where  { wanted::<>() } };
use avc_experiments::ScoreTable as _;
fn avc_experiments_ScoreTable<>() {  match make::<avc_experiments::ScoreTable<>>() { avc_experiments::ScoreTable { .. } => {} } }
fn avc_experiments_ScoreTable_new<>(rows: impl std::iter::IntoIterator<Item = (std::string::String, avc_core::Av<avc_experiments::Figures>)>) -> avc_experiments::ScoreTable where  { <avc_experiments::ScoreTable>::new(rows) }
fn avc_experiments_ScoreTable_rows<'this>(this: &'this (avc_experiments::ScoreTable)) -> impl std::iter::Iterator<Item = (&'this (str), avc_core::Av<avc_experiments::Figures>)> where  { <avc_experiments::ScoreTable>::rows(this) }
fn avc_experiments_ScoreTable_mean<'this>(this: &'this (avc_experiments::ScoreTable)) -> avc_core::Av<avc_experiments::Figures> where  { <avc_experiments::ScoreTable>::mean(this) }
fn avc_experiments_ScoreTable_deviation<'this>(this: &'this (avc_experiments::ScoreTable)) -> avc_core::Av<avc_experiments::Figures> where  { <avc_experiments::ScoreTable>::deviation(this) }
const _: () = { fn wanted<>() where  avc_experiments::ScoreTable: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_experiments::Study as _;
fn avc_experiments_Study<>() { if let avc_experiments::Study { kind: field, .. } = make::<avc_experiments::Study<>>() { let _: avc_experiments::StudyKind = field; } if let avc_experiments::Study { recipe: field, .. } = make::<avc_experiments::Study<>>() { let _: avc_experiments::Recipe = field; } if let avc_experiments::Study { split_by: field, .. } = make::<avc_experiments::Study<>>() { let _: avc_datasets::SplitBy = field; } if let avc_experiments::Study { folds: field, .. } = make::<avc_experiments::Study<>>() { let _: usize = field; } if let avc_experiments::Study { paper_fold: field, .. } = make::<avc_experiments::Study<>>() { let _: bool = field; } if let avc_experiments::Study { finetune_epochs: field, .. } = make::<avc_experiments::Study<>>() { let _: usize = field; } if let avc_experiments::Study { finetune_rate: field, .. } = make::<avc_experiments::Study<>>() { let _: f64 = field; } if let avc_experiments::Study { estimates: field, .. } = make::<avc_experiments::Study<>>() { let _: std::option::Option<std::path::PathBuf> = field; } if let avc_experiments::Study { shard: field, .. } = make::<avc_experiments::Study<>>() { let _: avc_experiments::Shard = field; } match make::<avc_experiments::Study<>>() { avc_experiments::Study { kind: _, recipe: _, split_by: _, folds: _, paper_fold: _, finetune_epochs: _, finetune_rate: _, estimates: _, shard: _, .. } => {} } }
fn avc_experiments_Study_new<>(kind: avc_experiments::StudyKind) -> avc_experiments::Study where  { <avc_experiments::Study>::new(kind) }
fn avc_experiments_Study_run<'this>(this: &'this (avc_experiments::Study), data: &'_ (avc_datasets::Dataset), folder: &'_ (std::path::Path), observer: avc_experiments::Observer<'_>) -> std::result::Result<std::option::Option<avc_experiments::StudyReport>, avc_experiments::Error> where  { <avc_experiments::Study>::run(this, data, folder, observer) }
const _: () = { fn wanted<>() where  avc_experiments::Study: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_experiments::StudyKind as _;
fn avc_experiments_StudyKind<>() {  match make::<avc_experiments::StudyKind<>>() { avc_experiments::StudyKind::Individual {  } => {} avc_experiments::StudyKind::Universal {  } => {} avc_experiments::StudyKind::Finetune {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_experiments::StudyKind: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_experiments::StudyReport as _;
fn avc_experiments_StudyReport<>() {  match make::<avc_experiments::StudyReport<>>() { avc_experiments::StudyReport { .. } => {} } }
fn avc_experiments_StudyReport_tables<'this>(this: &'this (avc_experiments::StudyReport)) -> impl std::iter::Iterator<Item = (&'this (str), &'this (avc_experiments::ScoreTable))> where  { <avc_experiments::StudyReport>::tables(this) }
const _: () = { fn wanted<>() where  avc_experiments::StudyReport: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_features {
use super::make;
use avc_features::limits as _;
use avc_features::limits::TEXT_BYTES as _;
const _: u64 = avc_features::limits::TEXT_BYTES;
use avc_features::limits::FRAMES as _;
const _: usize = avc_features::limits::FRAMES;
use avc_features::limits::WIDTH as _;
const _: usize = avc_features::limits::WIDTH;
use avc_features::limits::VALUES as _;
const _: usize = avc_features::limits::VALUES;
use avc_features::limits::RATE as _;
const _: f64 = avc_features::limits::RATE;
use avc_features::limits::check_spread as _;
fn avc_features_limits_check_spread<>(path: &'_ (std::path::Path), rows: usize, frames: usize, width: usize) -> std::result::Result<(), avc_features::Error> where  { avc_features::limits::check_spread(path, rows, frames, width) }
use avc_features::limits::check_rate as _;
fn avc_features_limits_check_rate<>(path: &'_ (std::path::Path), fps: f64) -> std::result::Result<f64, avc_features::Error> where  { avc_features::limits::check_rate(path, fps) }
use avc_features::ndarray as _;
use avc_features::Error as _;
fn avc_features_Error<>() {  match make::<avc_features::Error<>>() { avc_features::Error { .. } => {} } }
fn avc_features_Error_new<>(kind: avc_features::ErrorKind, path: &'_ (std::path::Path), cause: impl std::fmt::Display) -> avc_features::Error where  { <avc_features::Error>::new(kind, path, cause) }
fn avc_features_Error_kind<'this>(this: &'this (avc_features::Error)) -> avc_features::ErrorKind where  { <avc_features::Error>::kind(this) }
fn avc_features_Error_path<'this>(this: &'this (avc_features::Error)) -> &'this (std::path::Path) where  { <avc_features::Error>::path(this) }
fn avc_features_Error_line<'this>(this: &'this (avc_features::Error)) -> std::option::Option<u64> where  { <avc_features::Error>::line(this) }
const _: () = { fn wanted<>() where  avc_features::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + std::error::Error + std::fmt::Display + std::convert::From<avc_core::FileError> {} fn found<>() where  { wanted::<>() } };
use avc_features::ErrorKind as _;
fn avc_features_ErrorKind<>() {  match make::<avc_features::ErrorKind<>>() { avc_features::ErrorKind::Io {  } => {} avc_features::ErrorKind::Format {  } => {} avc_features::ErrorKind::TooLarge {  } => {} avc_features::ErrorKind::Column {  } => {} avc_features::ErrorKind::Value {  } => {} avc_features::ErrorKind::Mismatch {  } => {} avc_features::ErrorKind::NoUsableFrames {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_features::ErrorKind: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_features::list_folder as _;
fn avc_features_list_folder<>(folder: &'_ (std::path::Path)) -> std::result::Result<std::vec::Vec<(std::string::String, std::path::PathBuf)>, avc_features::Error> where  { avc_features::list_folder(folder) }
use avc_features::read_text as _;
fn avc_features_read_text<>(path: &'_ (std::path::Path)) -> std::result::Result<std::string::String, avc_features::Error> where  { avc_features::read_text(path) }
use avc_features::safe_file_name as _;
fn avc_features_safe_file_name<>(id: &'_ (str)) -> std::string::String where  { avc_features::safe_file_name(id) }
use avc_features::read_npy as _;
fn avc_features_read_npy<>(path: &'_ (std::path::Path)) -> std::result::Result<avc_core::ndarray::ArrayD<f32>, avc_features::Error> where  { avc_features::read_npy(path) }
use avc_features::write_npy as _;
fn avc_features_write_npy<>(path: &'_ (std::path::Path), features: avc_core::ndarray::ArrayView2<'_, f32>) -> std::result::Result<(), avc_core::FileError> where  { avc_features::write_npy(path, features) }
use avc_features::head_angle_from_axis_angle as _;
fn avc_features_head_angle_from_axis_angle<>(rotation: [f32; 3]) -> f32 where  { avc_features::head_angle_from_axis_angle(rotation) }
use avc_features::head_angle_from_euler as _;
fn avc_features_head_angle_from_euler<>(pitch: f32, yaw: f32) -> f32 where  { avc_features::head_angle_from_euler(pitch, yaw) }
use avc_features::Preparation as _;
fn avc_features_Preparation<>() { if let avc_features::Preparation { max_angle: field, .. } = make::<avc_features::Preparation<>>() { let _: std::option::Option<f32> = field; } if let avc_features::Preparation { jaw: field, .. } = make::<avc_features::Preparation<>>() { let _: bool = field; } if let avc_features::Preparation { clip_outliers: field, .. } = make::<avc_features::Preparation<>>() { let _: bool = field; } if let avc_features::Preparation { fill_gaps: field, .. } = make::<avc_features::Preparation<>>() { let _: usize = field; } if let avc_features::Preparation { per_person: field, .. } = make::<avc_features::Preparation<>>() { let _: bool = field; } match make::<avc_features::Preparation<>>() { avc_features::Preparation { max_angle: _, jaw: _, clip_outliers: _, fill_gaps: _, per_person: _, .. } => {} } }
fn avc_features_Preparation_clip<'this, 'a>(this: &'this (avc_features::Preparation), values: impl std::iter::IntoIterator<Item = &'a mut (f32)>) where  { <avc_features::Preparation>::clip(this, values) }
const _: () = { fn wanted<>() where  avc_features::Preparation: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where avc_features::Preparation: std::default::Default, avc_features::Preparation: serde::Deserialize<'de> {} fn found<'de>() where avc_features::Preparation: std::default::Default, { wanted::<>() } };
use avc_features::Scaling as _;
fn avc_features_Scaling<>() {  match make::<avc_features::Scaling<>>() { avc_features::Scaling { .. } => {} } }
fn avc_features_Scaling_fit<'a>(tracks: impl std::iter::IntoIterator<Item = avc_core::ndarray::ArrayView2<'a, f32>>) -> std::option::Option<avc_features::Scaling> where  { <avc_features::Scaling>::fit(tracks) }
fn avc_features_Scaling_means<'this>(this: &'this (avc_features::Scaling)) -> &'this ([f32]) where  { <avc_features::Scaling>::means(this) }
fn avc_features_Scaling_apply<'this>(this: &'this (avc_features::Scaling), features: avc_core::ndarray::ArrayViewMut2<'_, f32>) where  { <avc_features::Scaling>::apply(this, features) }
const _: () = { fn wanted<>() where  avc_features::Scaling: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_features::Scaling: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_features::Schema as _;
fn avc_features_Schema<>() { if let avc_features::Schema { width: field, .. } = make::<avc_features::Schema<>>() { let _: usize = field; } if let avc_features::Schema { names: field, .. } = make::<avc_features::Schema<>>() { let _: std::vec::Vec<std::string::String> = field; } if let avc_features::Schema { fps: field, .. } = make::<avc_features::Schema<>>() { let _: std::option::Option<f64> = field; } if let avc_features::Schema { extractor: field, .. } = make::<avc_features::Schema<>>() { let _: std::option::Option<std::string::String> = field; } if let avc_features::Schema { preparation: field, .. } = make::<avc_features::Schema<>>() { let _: avc_features::Preparation = field; } if let avc_features::Schema { scale: field, .. } = make::<avc_features::Schema<>>() { let _: avc_core::LabelScale = field; } match make::<avc_features::Schema<>>() { avc_features::Schema { width: _, names: _, fps: _, extractor: _, preparation: _, scale: _, .. } => {} } }
fn avc_features_Schema_new<>(width: usize) -> avc_features::Schema where  { <avc_features::Schema>::new(width) }
fn avc_features_Schema_conflict<'this>(this: &'this (avc_features::Schema), other: &'_ (avc_features::Schema)) -> std::option::Option<std::string::String> where  { <avc_features::Schema>::conflict(this, other) }
fn avc_features_Schema_columns<'this>(this: &'this (avc_features::Schema)) -> &'this ([std::string::String]) where  { <avc_features::Schema>::columns(this) }
const _: () = { fn wanted<>() where  avc_features::Schema: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_features::Schema: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_features::Cell as _;
fn avc_features_Cell<>() {  match make::<avc_features::Cell<>>() { avc_features::Cell { .. } => {} } }
const _: () = { fn wanted<>() where  avc_features::Cell: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::convert::From<&'static (str)> + std::convert::From<f32> + std::convert::From<f64> + std::convert::From<usize> + std::convert::From<u64> {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<T: std::convert::Into<avc_features::Cell>>() where  avc_features::Cell: std::convert::From<std::option::Option<T>> {} fn found<T: std::convert::Into<avc_features::Cell>>() where  { wanted::<T>() } };
use avc_features::Table as _;
fn avc_features_Table<>() {  match make::<avc_features::Table<>>() { avc_features::Table { .. } => {} } }
fn avc_features_Table_read<>(path: &'_ (std::path::Path), expected: &'_ ([&'_ (str)])) -> std::result::Result<avc_features::Table, avc_features::Error> where  { <avc_features::Table>::read(path, expected) }
fn avc_features_Table_path<'this>(this: &'this (avc_features::Table)) -> &'this (std::path::Path) where  { <avc_features::Table>::path(this) }
fn avc_features_Table_names<'this>(this: &'this (avc_features::Table)) -> &'this ([std::string::String]) where  { <avc_features::Table>::names(this) }
fn avc_features_Table_width<'this>(this: &'this (avc_features::Table)) -> usize where  { <avc_features::Table>::width(this) }
fn avc_features_Table_rows<'this>(this: &'this (avc_features::Table)) -> usize where  { <avc_features::Table>::rows(this) }
fn avc_features_Table_blank_rows<'this>(this: &'this (avc_features::Table)) -> usize where  { <avc_features::Table>::blank_rows(this) }
fn avc_features_Table_find<'this>(this: &'this (avc_features::Table), spellings: &'_ ([&'_ (str)])) -> std::result::Result<std::option::Option<usize>, avc_features::Error> where  { <avc_features::Table>::find(this, spellings) }
fn avc_features_Table_require<'this>(this: &'this (avc_features::Table), spellings: &'_ ([&'_ (str)])) -> std::result::Result<usize, avc_features::Error> where  { <avc_features::Table>::require(this, spellings) }
fn avc_features_Table_text<'this>(this: &'this (avc_features::Table), row: usize, column: usize) -> std::result::Result<&'this (str), avc_features::Error> where  { <avc_features::Table>::text(this, row, column) }
fn avc_features_Table_number<'this>(this: &'this (avc_features::Table), row: usize, column: usize) -> std::result::Result<f64, avc_features::Error> where  { <avc_features::Table>::number(this, row, column) }
fn avc_features_Table_error<'this>(this: &'this (avc_features::Table), row: usize, cause: impl std::fmt::Display) -> avc_features::Error where  { <avc_features::Table>::error(this, row, cause) }
const _: () = { fn wanted<>() where  avc_features::Table: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_features::write_table as _;
fn avc_features_write_table<>(path: &'_ (std::path::Path), header: &'_ ([&'_ (str)]), rows: impl std::iter::IntoIterator<Item = std::vec::Vec<avc_features::Cell>>) -> std::result::Result<(), avc_core::FileError> where  { avc_features::write_table(path, header, rows) }
use avc_features::Timeline as _;
fn avc_features_Timeline<>() {  match make::<avc_features::Timeline<>>() { avc_features::Timeline { .. } => {} } }
fn avc_features_Timeline_of_table<>(table: &'_ (avc_features::Table), base: std::option::Option<usize>) -> std::result::Result<avc_features::Timeline, avc_features::Error> where  { <avc_features::Timeline>::of_table(table, base) }
fn avc_features_Timeline_frames<'this>(this: &'this (avc_features::Timeline)) -> usize where  { <avc_features::Timeline>::frames(this) }
fn avc_features_Timeline_frame_of_rows<'this>(this: &'this (avc_features::Timeline)) -> &'this ([usize]) where  { <avc_features::Timeline>::frame_of_rows(this) }
fn avc_features_Timeline_into_times<>(this: avc_features::Timeline) -> std::option::Option<std::vec::Vec<f64>> where  { <avc_features::Timeline>::into_times(this) }
const _: () = { fn wanted<>() where  avc_features::Timeline: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_features::Track as _;
fn avc_features_Track<>() {  match make::<avc_features::Track<>>() { avc_features::Track { .. } => {} } }
fn avc_features_Track_prepare<'this>(this: &'this mut (avc_features::Track), preparation: &'_ (avc_features::Preparation)) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::prepare(this, preparation) }
fn avc_features_Track_outliers<'this>(this: &'this (avc_features::Track)) -> usize where  { <avc_features::Track>::outliers(this) }
fn avc_features_Track_fill_gaps<'this>(this: &'this mut (avc_features::Track), longest: usize) where  { <avc_features::Track>::fill_gaps(this, longest) }
fn avc_features_Track_read<>(path: &'_ (std::path::Path)) -> std::result::Result<avc_features::Track, avc_features::Error> where  { <avc_features::Track>::read(path) }
fn avc_features_Track_read_columns<>(path: &'_ (std::path::Path), names: &'_ ([std::string::String])) -> std::result::Result<avc_features::Track, avc_features::Error> where  { <avc_features::Track>::read_columns(path, names) }
fn avc_features_Track_named<>(source: &'_ (std::path::Path), features: avc_core::ndarray::Array2<f32>) -> std::result::Result<avc_features::Track, avc_features::Error> where  { <avc_features::Track>::named(source, features) }
fn avc_features_Track_read_pose<'this>(this: &'this mut (avc_features::Track), path: &'_ (std::path::Path)) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::read_pose(this, path) }
fn avc_features_Track_set_times<'this>(this: &'this mut (avc_features::Track), times: std::vec::Vec<f64>) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::set_times(this, times) }
fn avc_features_Track_set_head_angles<'this>(this: &'this mut (avc_features::Track), angles: std::vec::Vec<f32>) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::set_head_angles(this, angles) }
fn avc_features_Track_set_fps<'this>(this: &'this mut (avc_features::Track), fps: f64) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::set_fps(this, fps) }
fn avc_features_Track_set_names<'this>(this: &'this mut (avc_features::Track), names: &'_ ([std::string::String])) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::set_names(this, names) }
fn avc_features_Track_path<'this>(this: &'this (avc_features::Track)) -> &'this (std::path::Path) where  { <avc_features::Track>::path(this) }
fn avc_features_Track_features<'this>(this: &'this (avc_features::Track)) -> avc_core::ndarray::ArrayView2<'this, f32> where  { <avc_features::Track>::features(this) }
fn avc_features_Track_features_mut<'this>(this: &'this mut (avc_features::Track)) -> avc_core::ndarray::ArrayViewMut2<'this, f32> where  { <avc_features::Track>::features_mut(this) }
fn avc_features_Track_into_features<>(this: avc_features::Track) -> avc_core::ndarray::Array2<f32> where  { <avc_features::Track>::into_features(this) }
fn avc_features_Track_frames<'this>(this: &'this (avc_features::Track)) -> usize where  { <avc_features::Track>::frames(this) }
fn avc_features_Track_invalid_frames<'this>(this: &'this (avc_features::Track)) -> usize where  { <avc_features::Track>::invalid_frames(this) }
fn avc_features_Track_names<'this>(this: &'this (avc_features::Track)) -> &'this ([std::string::String]) where  { <avc_features::Track>::names(this) }
fn avc_features_Track_fps<'this>(this: &'this (avc_features::Track)) -> std::option::Option<f64> where  { <avc_features::Track>::fps(this) }
fn avc_features_Track_times<'this>(this: &'this (avc_features::Track)) -> std::option::Option<std::vec::Vec<f64>> where  { <avc_features::Track>::times(this) }
fn avc_features_Track_head_angles<'this>(this: &'this (avc_features::Track)) -> std::option::Option<&'this ([f32])> where  { <avc_features::Track>::head_angles(this) }
fn avc_features_Track_may_end_early<'this>(this: &'this (avc_features::Track)) -> bool where  { <avc_features::Track>::may_end_early(this) }
fn avc_features_Track_notes<'this>(this: &'this (avc_features::Track)) -> &'this ([std::string::String]) where  { <avc_features::Track>::notes(this) }
fn avc_features_Track_resize<'this>(this: &'this mut (avc_features::Track), frames: usize) where  { <avc_features::Track>::resize(this, frames) }
fn avc_features_Track_sample_at<'this>(this: &'this (avc_features::Track), times: &'_ ([f64])) -> std::option::Option<avc_core::ndarray::Array2<f32>> where  { <avc_features::Track>::sample_at(this, times) }
fn avc_features_Track_resample<'this>(this: &'this mut (avc_features::Track), fps: f64) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::resample(this, fps) }
fn avc_features_Track_arrange<'this>(this: &'this mut (avc_features::Track), names: &'_ ([std::string::String])) -> std::result::Result<(), avc_features::Error> where  { <avc_features::Track>::arrange(this, names) }
const _: () = { fn wanted<>() where  avc_features::Track: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_kernels {
use super::make;
use avc_kernels::AdamStep as _;
fn avc_kernels_AdamStep<>() {  match make::<avc_kernels::AdamStep<>>() { avc_kernels::AdamStep { .. } => {} } }
fn avc_kernels_AdamStep_adam<>(step: u64, rate: f64, decay: f64) -> avc_kernels::AdamStep where  { <avc_kernels::AdamStep>::adam(step, rate, decay) }
fn avc_kernels_AdamStep_adamw<>(step: u64, rate: f64, decay: f64) -> avc_kernels::AdamStep where  { <avc_kernels::AdamStep>::adamw(step, rate, decay) }
fn avc_kernels_AdamStep_apply<>(this: avc_kernels::AdamStep, isa: avc_kernels::Isa, weights: &'_ mut ([f32]), gradients: &'_ ([f32]), means: &'_ mut ([f32]), squares: &'_ mut ([f32])) -> std::result::Result<(), avc_kernels::ShapeError> where  { <avc_kernels::AdamStep>::apply(this, isa, weights, gradients, means, squares) }
const _: () = { fn wanted<>() where  avc_kernels::AdamStep: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_kernels::Aggregator as _;
fn avc_kernels_Aggregator<>() {  match make::<avc_kernels::Aggregator<>>() { avc_kernels::Aggregator { .. } => {} } }
fn avc_kernels_Aggregator_new<>(isa: avc_kernels::Isa, shape: avc_kernels::AggregatorShape, weights: &'_ ([f32])) -> std::result::Result<avc_kernels::Aggregator, avc_kernels::ShapeError> where  { <avc_kernels::Aggregator>::new(isa, shape, weights) }
fn avc_kernels_Aggregator_load<'this>(this: &'this mut (avc_kernels::Aggregator), weights: &'_ ([f32])) -> std::result::Result<(), avc_kernels::ShapeError> where  { <avc_kernels::Aggregator>::load(this, weights) }
fn avc_kernels_Aggregator_forward<'this>(this: &'this (avc_kernels::Aggregator), frames: &'_ ([f32]), lengths: &'_ ([usize]), tape: &'_ mut (avc_kernels::AggregatorTape)) -> std::result::Result<std::vec::Vec<[f32; 2]>, avc_kernels::ShapeError> where  { <avc_kernels::Aggregator>::forward(this, frames, lengths, tape) }
fn avc_kernels_Aggregator_backward<'this>(this: &'this (avc_kernels::Aggregator), output_gradients: &'_ ([[f32; 2]]), tape: &'_ mut (avc_kernels::AggregatorTape), gradients: &'_ mut ([f32])) -> std::result::Result<(), avc_kernels::ShapeError> where  { <avc_kernels::Aggregator>::backward(this, output_gradients, tape, gradients) }
const _: () = { fn wanted<>() where  avc_kernels::Aggregator: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_kernels::AggregatorShape as _;
fn avc_kernels_AggregatorShape<>() {  match make::<avc_kernels::AggregatorShape<>>() { avc_kernels::AggregatorShape { .. } => {} } }
fn avc_kernels_AggregatorShape_new<>(inputs: std::num::NonZeroUsize, hidden: std::num::NonZeroUsize) -> avc_kernels::AggregatorShape where  { <avc_kernels::AggregatorShape>::new(inputs, hidden) }
fn avc_kernels_AggregatorShape_tensors<'this>(this: &'this (avc_kernels::AggregatorShape)) -> std::vec::Vec<avc_kernels::TensorSpec> where  { <avc_kernels::AggregatorShape>::tensors(this) }
const _: () = { fn wanted<>() where  avc_kernels::AggregatorShape: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_kernels::AggregatorTape as _;
fn avc_kernels_AggregatorTape<>() {  match make::<avc_kernels::AggregatorTape<>>() { avc_kernels::AggregatorTape { .. } => {} } }
fn avc_kernels_AggregatorTape_attention<'this>(this: &'this (avc_kernels::AggregatorTape)) -> &'this ([f32]) where  { <avc_kernels::AggregatorTape>::attention(this) }
const _: () = { fn wanted<>() where  avc_kernels::AggregatorTape: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_kernels::BiGru as _;
fn avc_kernels_BiGru<>() {  match make::<avc_kernels::BiGru<>>() { avc_kernels::BiGru { .. } => {} } }
fn avc_kernels_BiGru_new<>(isa: avc_kernels::Isa, shape: avc_kernels::GruShape, weights: &'_ ([f32])) -> std::result::Result<avc_kernels::BiGru, avc_kernels::ShapeError> where  { <avc_kernels::BiGru>::new(isa, shape, weights) }
fn avc_kernels_BiGru_load<'this>(this: &'this mut (avc_kernels::BiGru), weights: &'_ ([f32])) -> std::result::Result<(), avc_kernels::ShapeError> where  { <avc_kernels::BiGru>::load(this, weights) }
fn avc_kernels_BiGru_predict<'this>(this: &'this (avc_kernels::BiGru), frames: &'_ ([f32]), lengths: &'_ ([usize]), tape: &'_ mut (avc_kernels::GruTape)) -> std::result::Result<std::vec::Vec<[f32; 2]>, avc_kernels::ShapeError> where  { <avc_kernels::BiGru>::predict(this, frames, lengths, tape) }
fn avc_kernels_BiGru_forward<'this>(this: &'this (avc_kernels::BiGru), frames: &'_ ([f32]), lengths: &'_ ([usize]), dropout: &'_ ([f32]), tape: &'_ mut (avc_kernels::GruTape)) -> std::result::Result<std::vec::Vec<[f32; 2]>, avc_kernels::ShapeError> where  { <avc_kernels::BiGru>::forward(this, frames, lengths, dropout, tape) }
fn avc_kernels_BiGru_backward<'this>(this: &'this (avc_kernels::BiGru), output_gradients: &'_ ([[f32; 2]]), dropout: &'_ ([f32]), tape: &'_ mut (avc_kernels::GruTape), gradients: &'_ mut ([f32])) -> std::result::Result<(), avc_kernels::ShapeError> where  { <avc_kernels::BiGru>::backward(this, output_gradients, dropout, tape, gradients) }
const _: () = { fn wanted<>() where  avc_kernels::BiGru: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_kernels::GruShape as _;
fn avc_kernels_GruShape<>() {  match make::<avc_kernels::GruShape<>>() { avc_kernels::GruShape { .. } => {} } }
fn avc_kernels_GruShape_new<>(inputs: std::num::NonZeroUsize, hidden: std::num::NonZeroUsize, layers: std::num::NonZeroUsize) -> avc_kernels::GruShape where  { <avc_kernels::GruShape>::new(inputs, hidden, layers) }
fn avc_kernels_GruShape_tensors<'this>(this: &'this (avc_kernels::GruShape)) -> std::vec::Vec<avc_kernels::TensorSpec> where  { <avc_kernels::GruShape>::tensors(this) }
fn avc_kernels_GruShape_dropout_width<'this>(this: &'this (avc_kernels::GruShape)) -> usize where  { <avc_kernels::GruShape>::dropout_width(this) }
const _: () = { fn wanted<>() where  avc_kernels::GruShape: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_kernels::GruTape as _;
fn avc_kernels_GruTape<>() {  match make::<avc_kernels::GruTape<>>() { avc_kernels::GruTape { .. } => {} } }
const _: () = { fn wanted<>() where  avc_kernels::GruTape: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_kernels::OUTPUTS as _;
const _: usize = avc_kernels::OUTPUTS;
use avc_kernels::ShapeError as _;
fn avc_kernels_ShapeError<>() {  match make::<avc_kernels::ShapeError<>>() { avc_kernels::ShapeError { .. } => {} } }
const _: () = { fn wanted<>() where  avc_kernels::ShapeError: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + std::fmt::Display + std::error::Error {} fn found<>() where  { wanted::<>() } };
use avc_kernels::TensorSpec as _;
fn avc_kernels_TensorSpec<>() { if let avc_kernels::TensorSpec { name: field, .. } = make::<avc_kernels::TensorSpec<>>() { let _: std::string::String = field; } if let avc_kernels::TensorSpec { shape: field, .. } = make::<avc_kernels::TensorSpec<>>() { let _: std::vec::Vec<usize> = field; } if let avc_kernels::TensorSpec { bound: field, .. } = make::<avc_kernels::TensorSpec<>>() { let _: f64 = field; } match make::<avc_kernels::TensorSpec<>>() { avc_kernels::TensorSpec { name: _, shape: _, bound: _, .. } => {} } }
fn avc_kernels_TensorSpec_size<'this>(this: &'this (avc_kernels::TensorSpec)) -> usize where  { <avc_kernels::TensorSpec>::size(this) }
const _: () = { fn wanted<>() where  avc_kernels::TensorSpec: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_kernels::Isa as _;
fn avc_kernels_Isa<>() {  match make::<avc_kernels::Isa<>>() { avc_kernels::Isa { .. } => {} } }
fn avc_kernels_Isa_available<>() -> impl std::iter::Iterator<Item = avc_kernels::Isa> where  { <avc_kernels::Isa>::available() }
fn avc_kernels_Isa_best<>() -> avc_kernels::Isa where  { <avc_kernels::Isa>::best() }
const _: () = { fn wanted<>() where  avc_kernels::Isa: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_live {
use super::make;
use avc_live::Av as _;
use avc_live::Model as _;
use avc_live::Bounds as _;
use avc_live::Extractor as _;
use avc_live::FaceFinder as _;
use avc_live::FaceModel as _;
use avc_live::Frame as _;
use avc_live::Image as _;
use avc_live::Runtime as _;
use avc_live::Source as _;
use avc_live::Stopper as _;
use avc_live::Error as _;
fn avc_live_Error<>() { if let avc_live::Error::Unsuitable { 0: field, .. } = make::<avc_live::Error<>>() { let _: &'static (str) = field; } if let avc_live::Error::Port { port: field, .. } = make::<avc_live::Error<>>() { let _: u16 = field; } if let avc_live::Error::Port { cause: field, .. } = make::<avc_live::Error<>>() { let _: std::io::Error = field; } if let avc_live::Error::Vision { 0: field, .. } = make::<avc_live::Error<>>() { let _: avc_vision::Error = field; } if let avc_live::Error::Model { 0: field, .. } = make::<avc_live::Error<>>() { let _: avc_models::Error = field; } match make::<avc_live::Error<>>() { avc_live::Error::Unsuitable { 0: _ } => {} avc_live::Error::Port { port: _, cause: _ } => {} avc_live::Error::Vision { 0: _ } => {} avc_live::Error::Model { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_live::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + std::convert::From<avc_vision::Error> + std::convert::From<avc_models::Error> {} fn found<>() where  { wanted::<>() } };
use avc_live::Feed as _;
fn avc_live_Feed<>() {  match make::<avc_live::Feed<>>() { avc_live::Feed { .. } => {} } }
fn avc_live_Feed_open<>(source: &'_ (avc_vision::Source), pace: avc_live::Pace) -> std::result::Result<avc_live::Feed, avc_live::Error> where  { <avc_live::Feed>::open(source, pace) }
fn avc_live_Feed_stopper<'this>(this: &'this (avc_live::Feed)) -> avc_vision::Stopper where  { <avc_live::Feed>::stopper(this) }
const _: () = { fn wanted<>() where  avc_live::Feed: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug + std::iter::Iterator {} fn found<>() where  { wanted::<>() } };
use avc_live::Pace as _;
fn avc_live_Pace<>() {  match make::<avc_live::Pace<>>() { avc_live::Pace::Live {  } => {} avc_live::Pace::EveryFrame {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_live::Pace: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_live::Settings as _;
fn avc_live_Settings<>() { if let avc_live::Settings { max_angle: field, .. } = make::<avc_live::Settings<>>() { let _: f32 = field; } if let avc_live::Settings { hold: field, .. } = make::<avc_live::Settings<>>() { let _: f64 = field; } match make::<avc_live::Settings<>>() { avc_live::Settings { max_angle: _, hold: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_live::Settings: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_live::Page as _;
fn avc_live_Page<>() {  match make::<avc_live::Page<>>() { avc_live::Page { .. } => {} } }
fn avc_live_Page_serve<>(port: u16, scale: avc_core::LabelScale) -> std::result::Result<avc_live::Page, avc_live::Error> where  { <avc_live::Page>::serve(port, scale) }
fn avc_live_Page_address<'this>(this: &'this (avc_live::Page)) -> std::net::SocketAddr where  { <avc_live::Page>::address(this) }
fn avc_live_Page_show<'this>(this: &'this (avc_live::Page), frame: avc_vision::Frame, reading: avc_live::Reading) where  { <avc_live::Page>::show(this, frame, reading) }
const _: () = { fn wanted<>() where  avc_live::Page: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_live::Pipeline as _;
fn avc_live_Pipeline<'a>() {  match make::<avc_live::Pipeline<'a>>() { avc_live::Pipeline { .. } => {} } }
fn avc_live_Pipeline_new<'a>(finder: &'a (avc_vision::FaceFinder), extractor: &'a (dyn avc_vision::Extractor), model: &'a (avc_models::Model), settings: avc_live::Settings) -> std::result::Result<avc_live::Pipeline<'a>, avc_live::Error> where  { <avc_live::Pipeline<'a>>::new(finder, extractor, model, settings) }
fn avc_live_Pipeline_push<'this, 'a>(this: &'this mut (avc_live::Pipeline<'a>), frame: &'_ (avc_vision::Frame)) -> std::result::Result<avc_live::Reading, avc_live::Error> where  { <avc_live::Pipeline<'a>>::push(this, frame) }
fn avc_live_Pipeline_stage_times<'this, 'a>(this: &'this (avc_live::Pipeline<'a>)) -> avc_live::StageTimes where  { <avc_live::Pipeline<'a>>::stage_times(this) }
const _: () = { fn wanted<'a>() where  avc_live::Pipeline<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin {} fn found<'a>() where  { wanted::<>() } };
const _: () = { fn wanted<>() where  avc_live::Pipeline<'static>: std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_live::Person as _;
fn avc_live_Person<>() { if let avc_live::Person { id: field, .. } = make::<avc_live::Person<>>() { let _: u64 = field; } if let avc_live::Person { estimate: field, .. } = make::<avc_live::Person<>>() { let _: avc_core::Av = field; } if let avc_live::Person { held: field, .. } = make::<avc_live::Person<>>() { let _: bool = field; } if let avc_live::Person { bounds: field, .. } = make::<avc_live::Person<>>() { let _: avc_vision::Bounds = field; } if let avc_live::Person { head_angle: field, .. } = make::<avc_live::Person<>>() { let _: f32 = field; } if let avc_live::Person { features: field, .. } = make::<avc_live::Person<>>() { let _: std::vec::Vec<f32> = field; } match make::<avc_live::Person<>>() { avc_live::Person { id: _, estimate: _, held: _, bounds: _, head_angle: _, features: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_live::Person: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_live::Reading as _;
fn avc_live_Reading<>() { if let avc_live::Reading { frame: field, .. } = make::<avc_live::Reading<>>() { let _: usize = field; } if let avc_live::Reading { time: field, .. } = make::<avc_live::Reading<>>() { let _: f64 = field; } if let avc_live::Reading { people: field, .. } = make::<avc_live::Reading<>>() { let _: std::vec::Vec<avc_live::Person> = field; } if let avc_live::Reading { group: field, .. } = make::<avc_live::Reading<>>() { let _: std::option::Option<avc_core::Av> = field; } match make::<avc_live::Reading<>>() { avc_live::Reading { frame: _, time: _, people: _, group: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_live::Reading: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_live::StageTimes as _;
fn avc_live_StageTimes<>() { if let avc_live::StageTimes { frames: field, .. } = make::<avc_live::StageTimes<>>() { let _: usize = field; } if let avc_live::StageTimes { dropped: field, .. } = make::<avc_live::StageTimes<>>() { let _: usize = field; } if let avc_live::StageTimes { faces: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } if let avc_live::StageTimes { detect: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } if let avc_live::StageTimes { crop: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } if let avc_live::StageTimes { features: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } if let avc_live::StageTimes { model: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } if let avc_live::StageTimes { total: field, .. } = make::<avc_live::StageTimes<>>() { let _: f64 = field; } match make::<avc_live::StageTimes<>>() { avc_live::StageTimes { frames: _, dropped: _, faces: _, detect: _, crop: _, features: _, model: _, total: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_live::StageTimes: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_metrics {
use super::make;
use avc_metrics::Accumulator as _;
fn avc_metrics_Accumulator<>() {  match make::<avc_metrics::Accumulator<>>() { avc_metrics::Accumulator { .. } => {} } }
fn avc_metrics_Accumulator_new<>() -> avc_metrics::Accumulator where  { <avc_metrics::Accumulator>::new() }
fn avc_metrics_Accumulator_skip_nan<>(this: avc_metrics::Accumulator) -> avc_metrics::Accumulator where  { <avc_metrics::Accumulator>::skip_nan(this) }
fn avc_metrics_Accumulator_with_divisor<>(this: avc_metrics::Accumulator, divisor: avc_metrics::Divisor) -> avc_metrics::Accumulator where  { <avc_metrics::Accumulator>::with_divisor(this, divisor) }
fn avc_metrics_Accumulator_push<'this, T: avc_metrics::Sample>(this: &'this mut (avc_metrics::Accumulator), truth: T, predicted: T) -> std::result::Result<(), avc_metrics::Error> where  { <avc_metrics::Accumulator>::push(this, truth, predicted) }
fn avc_metrics_Accumulator_add<'this, 'a, T: avc_metrics::Sample + 'a>(this: &'this mut (avc_metrics::Accumulator), truth: impl avc_core::ndarray::AsArray<'a, T>, predicted: impl avc_core::ndarray::AsArray<'a, T>) -> std::result::Result<(), avc_metrics::Error> where  { <avc_metrics::Accumulator>::add(this, truth, predicted) }
fn avc_metrics_Accumulator_add_masked<'this, 'a, T: avc_metrics::Sample + 'a>(this: &'this mut (avc_metrics::Accumulator), truth: impl avc_core::ndarray::AsArray<'a, T>, predicted: impl avc_core::ndarray::AsArray<'a, T>, keep: impl avc_core::ndarray::AsArray<'a, bool>) -> std::result::Result<(), avc_metrics::Error> where  { <avc_metrics::Accumulator>::add_masked(this, truth, predicted, keep) }
fn avc_metrics_Accumulator_add_pairs<'this, T: avc_metrics::Sample>(this: &'this mut (avc_metrics::Accumulator), pairs: impl std::iter::IntoIterator<Item = (T, T)>) -> std::result::Result<(), avc_metrics::Error> where  { <avc_metrics::Accumulator>::add_pairs(this, pairs) }
fn avc_metrics_Accumulator_merge<'this>(this: &'this mut (avc_metrics::Accumulator), other: &'_ (avc_metrics::Accumulator)) where  { <avc_metrics::Accumulator>::merge(this, other) }
fn avc_metrics_Accumulator_scores<'this>(this: &'this (avc_metrics::Accumulator)) -> avc_metrics::Scores where  { <avc_metrics::Accumulator>::scores(this) }
fn avc_metrics_Accumulator_concordance<'this>(this: &'this (avc_metrics::Accumulator), level: f64) -> std::result::Result<std::option::Option<avc_metrics::Concordance>, avc_metrics::Error> where  { <avc_metrics::Accumulator>::concordance(this, level) }
const _: () = { fn wanted<>() where  avc_metrics::Accumulator: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Accumulator: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_metrics::Av as _;
use avc_metrics::ndarray as _;
use avc_metrics::Bootstrap as _;
fn avc_metrics_Bootstrap<>() {  match make::<avc_metrics::Bootstrap<>>() { avc_metrics::Bootstrap { .. } => {} } }
fn avc_metrics_Bootstrap_new<>(seed: u64) -> avc_metrics::Bootstrap where  { <avc_metrics::Bootstrap>::new(seed) }
fn avc_metrics_Bootstrap_resamples<>(this: avc_metrics::Bootstrap, resamples: std::num::NonZeroUsize) -> avc_metrics::Bootstrap where  { <avc_metrics::Bootstrap>::resamples(this, resamples) }
fn avc_metrics_Bootstrap_level<>(this: avc_metrics::Bootstrap, level: f64) -> avc_metrics::Bootstrap where  { <avc_metrics::Bootstrap>::level(this, level) }
fn avc_metrics_Bootstrap_unit<>(this: avc_metrics::Bootstrap, unit: avc_metrics::Unit) -> avc_metrics::Bootstrap where  { <avc_metrics::Bootstrap>::unit(this, unit) }
fn avc_metrics_Bootstrap_pooling<>(this: avc_metrics::Bootstrap, pooling: avc_metrics::Pooling) -> avc_metrics::Bootstrap where  { <avc_metrics::Bootstrap>::pooling(this, pooling) }
fn avc_metrics_Bootstrap_interval<'this>(this: &'this (avc_metrics::Bootstrap), clips: &'_ (avc_metrics::Grouped), metric: avc_metrics::Metric) -> std::result::Result<std::option::Option<avc_metrics::Interval>, avc_metrics::Error> where  { <avc_metrics::Bootstrap>::interval(this, clips, metric) }
fn avc_metrics_Bootstrap_compare<'this>(this: &'this (avc_metrics::Bootstrap), first: &'_ (avc_metrics::Grouped), second: &'_ (avc_metrics::Grouped), metric: avc_metrics::Metric) -> std::result::Result<std::option::Option<avc_metrics::Comparison>, avc_metrics::Error> where  { <avc_metrics::Bootstrap>::compare(this, first, second, metric) }
const _: () = { fn wanted<>() where  avc_metrics::Bootstrap: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Comparison as _;
fn avc_metrics_Comparison<>() { if let avc_metrics::Comparison { difference: field, .. } = make::<avc_metrics::Comparison<>>() { let _: avc_metrics::Interval = field; } if let avc_metrics::Comparison { verdict: field, .. } = make::<avc_metrics::Comparison<>>() { let _: avc_metrics::Verdict = field; } match make::<avc_metrics::Comparison<>>() { avc_metrics::Comparison { difference: _, verdict: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Comparison: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Unit as _;
fn avc_metrics_Unit<>() {  match make::<avc_metrics::Unit<>>() { avc_metrics::Unit::Subject {  } => {} avc_metrics::Unit::Clip {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Unit: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Unit: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_metrics::Verdict as _;
fn avc_metrics_Verdict<>() {  match make::<avc_metrics::Verdict<>>() { avc_metrics::Verdict::Better {  } => {} avc_metrics::Verdict::Worse {  } => {} avc_metrics::Verdict::Undecided {  } => {} avc_metrics::Verdict::TooFewUnits {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Verdict: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Concordance as _;
fn avc_metrics_Concordance<>() { if let avc_metrics::Concordance { ccc: field, .. } = make::<avc_metrics::Concordance<>>() { let _: avc_metrics::Interval = field; } if let avc_metrics::Concordance { scale_shift: field, .. } = make::<avc_metrics::Concordance<>>() { let _: f64 = field; } if let avc_metrics::Concordance { location_shift: field, .. } = make::<avc_metrics::Concordance<>>() { let _: f64 = field; } if let avc_metrics::Concordance { bias_factor: field, .. } = make::<avc_metrics::Concordance<>>() { let _: f64 = field; } match make::<avc_metrics::Concordance<>>() { avc_metrics::Concordance { ccc: _, scale_shift: _, location_shift: _, bias_factor: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Concordance: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Interval as _;
fn avc_metrics_Interval<>() { if let avc_metrics::Interval { estimate: field, .. } = make::<avc_metrics::Interval<>>() { let _: f64 = field; } if let avc_metrics::Interval { low: field, .. } = make::<avc_metrics::Interval<>>() { let _: f64 = field; } if let avc_metrics::Interval { high: field, .. } = make::<avc_metrics::Interval<>>() { let _: f64 = field; } match make::<avc_metrics::Interval<>>() { avc_metrics::Interval { estimate: _, low: _, high: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Interval: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Interval: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_metrics::Error as _;
fn avc_metrics_Error<>() { if let avc_metrics::Error::Lengths { truth: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } if let avc_metrics::Error::Lengths { predicted: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } if let avc_metrics::Error::Mask { pairs: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } if let avc_metrics::Error::Mask { mask: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } if let avc_metrics::Error::NotFinite { index: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } if let avc_metrics::Error::NotFinite { truth: field, .. } = make::<avc_metrics::Error<>>() { let _: f64 = field; } if let avc_metrics::Error::NotFinite { predicted: field, .. } = make::<avc_metrics::Error<>>() { let _: f64 = field; } if let avc_metrics::Error::Level { 0: field, .. } = make::<avc_metrics::Error<>>() { let _: f64 = field; } if let avc_metrics::Error::Unpaired { 0: field, .. } = make::<avc_metrics::Error<>>() { let _: usize = field; } match make::<avc_metrics::Error<>>() { avc_metrics::Error::Lengths { truth: _, predicted: _ } => {} avc_metrics::Error::Mask { pairs: _, mask: _ } => {} avc_metrics::Error::NotFinite { index: _, truth: _, predicted: _ } => {} avc_metrics::Error::Empty {  } => {} avc_metrics::Error::Level { 0: _ } => {} avc_metrics::Error::Weights {  } => {} avc_metrics::Error::Unpaired { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::error::Error + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
use avc_metrics::CombinedLoss as _;
fn avc_metrics_CombinedLoss<>() {  match make::<avc_metrics::CombinedLoss<>>() { avc_metrics::CombinedLoss { .. } => {} } }
fn avc_metrics_CombinedLoss_weighted<>(rmse: f64, pcc: f64, ccc: f64) -> std::result::Result<avc_metrics::CombinedLoss, avc_metrics::Error> where  { <avc_metrics::CombinedLoss>::weighted(rmse, pcc, ccc) }
fn avc_metrics_CombinedLoss_shake_shake<>(seed: u64, step: u64) -> avc_metrics::CombinedLoss where  { <avc_metrics::CombinedLoss>::shake_shake(seed, step) }
fn avc_metrics_CombinedLoss_skip_unlabelled<>(this: avc_metrics::CombinedLoss) -> avc_metrics::CombinedLoss where  { <avc_metrics::CombinedLoss>::skip_unlabelled(this) }
fn avc_metrics_CombinedLoss_value<'this, T: avc_metrics::Sample>(this: &'this (avc_metrics::CombinedLoss), truth: avc_core::Av<&'_ ([T])>, predicted: avc_core::Av<&'_ ([T])>) -> std::result::Result<f64, avc_metrics::Error> where  { <avc_metrics::CombinedLoss>::value(this, truth, predicted) }
fn avc_metrics_CombinedLoss_with_gradient<'this, T: avc_metrics::Sample>(this: &'this (avc_metrics::CombinedLoss), truth: avc_core::Av<&'_ ([T])>, predicted: avc_core::Av<&'_ ([T])>) -> std::result::Result<(f64, avc_core::Av<std::vec::Vec<T>>), avc_metrics::Error> where  { <avc_metrics::CombinedLoss>::with_gradient(this, truth, predicted) }
const _: () = { fn wanted<>() where  avc_metrics::CombinedLoss: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Sample as _;
use avc_metrics::Grouped as _;
fn avc_metrics_Grouped<>() {  match make::<avc_metrics::Grouped<>>() { avc_metrics::Grouped { .. } => {} } }
fn avc_metrics_Grouped_new<>() -> avc_metrics::Grouped where  { <avc_metrics::Grouped>::new() }
fn avc_metrics_Grouped_push<'this>(this: &'this mut (avc_metrics::Grouped), subject: &'_ (str), clip: avc_metrics::Accumulator) where  { <avc_metrics::Grouped>::push(this, subject, clip) }
fn avc_metrics_Grouped_clips<'this>(this: &'this (avc_metrics::Grouped)) -> usize where  { <avc_metrics::Grouped>::clips(this) }
fn avc_metrics_Grouped_subjects<'this>(this: &'this (avc_metrics::Grouped)) -> usize where  { <avc_metrics::Grouped>::subjects(this) }
fn avc_metrics_Grouped_scores<'this>(this: &'this (avc_metrics::Grouped), pooling: avc_metrics::Pooling) -> avc_metrics::Scores where  { <avc_metrics::Grouped>::scores(this, pooling) }
const _: () = { fn wanted<>() where  avc_metrics::Grouped: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Pooling as _;
fn avc_metrics_Pooling<>() {  match make::<avc_metrics::Pooling<>>() { avc_metrics::Pooling::Joined {  } => {} avc_metrics::Pooling::Clip {  } => {} avc_metrics::Pooling::Subject {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Pooling: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Pooling: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_metrics::Divisor as _;
fn avc_metrics_Divisor<>() {  match make::<avc_metrics::Divisor<>>() { avc_metrics::Divisor::N {  } => {} avc_metrics::Divisor::NMinusOne {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Divisor: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Divisor: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_metrics::Metric as _;
fn avc_metrics_Metric<>() {  match make::<avc_metrics::Metric<>>() { avc_metrics::Metric::Ccc {  } => {} avc_metrics::Metric::Pcc {  } => {} avc_metrics::Metric::Rmse {  } => {} avc_metrics::Metric::Sagr {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_metrics::Metric: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_metrics::Scores as _;
fn avc_metrics_Scores<>() {  match make::<avc_metrics::Scores<>>() { avc_metrics::Scores { .. } => {} } }
fn avc_metrics_Scores_of<'a, T: avc_metrics::Sample + 'a>(truth: impl avc_core::ndarray::AsArray<'a, T>, predicted: impl avc_core::ndarray::AsArray<'a, T>) -> std::result::Result<avc_metrics::Scores, avc_metrics::Error> where  { <avc_metrics::Scores>::of(truth, predicted) }
fn avc_metrics_Scores_of_pairs<T: avc_metrics::Sample>(pairs: impl std::iter::IntoIterator<Item = (T, T)>) -> std::result::Result<avc_metrics::Scores, avc_metrics::Error> where  { <avc_metrics::Scores>::of_pairs(pairs) }
fn avc_metrics_Scores_ccc<'this>(this: &'this (avc_metrics::Scores)) -> std::option::Option<f64> where  { <avc_metrics::Scores>::ccc(this) }
fn avc_metrics_Scores_pcc<'this>(this: &'this (avc_metrics::Scores)) -> std::option::Option<f64> where  { <avc_metrics::Scores>::pcc(this) }
fn avc_metrics_Scores_rmse<'this>(this: &'this (avc_metrics::Scores)) -> std::option::Option<f64> where  { <avc_metrics::Scores>::rmse(this) }
fn avc_metrics_Scores_sagr<'this>(this: &'this (avc_metrics::Scores)) -> std::option::Option<f64> where  { <avc_metrics::Scores>::sagr(this) }
fn avc_metrics_Scores_get<'this>(this: &'this (avc_metrics::Scores), metric: avc_metrics::Metric) -> std::option::Option<f64> where  { <avc_metrics::Scores>::get(this, metric) }
fn avc_metrics_Scores_n<'this>(this: &'this (avc_metrics::Scores)) -> u64 where  { <avc_metrics::Scores>::n(this) }
fn avc_metrics_Scores_skipped<'this>(this: &'this (avc_metrics::Scores)) -> u64 where  { <avc_metrics::Scores>::skipped(this) }
fn avc_metrics_Scores_pooling<'this>(this: &'this (avc_metrics::Scores)) -> avc_metrics::Pooling where  { <avc_metrics::Scores>::pooling(this) }
fn avc_metrics_Scores_undefined_groups<'this>(this: &'this (avc_metrics::Scores)) -> usize where  { <avc_metrics::Scores>::undefined_groups(this) }
const _: () = { fn wanted<>() where  avc_metrics::Scores: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + serde::Serialize + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::fmt::Display {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_metrics::Scores: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
}
#[rustfmt::skip]
mod of_avc_models {
use super::make;
use avc_models::Av as _;
use avc_models::Bag as _;
use avc_models::Clip as _;
use avc_models::LabelScale as _;
use avc_models::Origin as _;
use avc_models::Samples as _;
use avc_models::ndarray as _;
use avc_models::Schema as _;
use avc_models::Device as _;
fn avc_models_Device<>() {  match make::<avc_models::Device<>>() { avc_models::Device::Cpu {  } => {} avc_models::Device::Plain {  } => {} avc_models::Device::Cuda {  } => {} avc_models::Device::Metal {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Device: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Device: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Error as _;
fn avc_models_Error<>() { if let avc_models::Error::Setting { 0: field, .. } = make::<avc_models::Error<>>() { let _: std::string::String = field; } if let avc_models::Error::Data { 0: field, .. } = make::<avc_models::Error<>>() { let _: std::string::String = field; } if let avc_models::Error::Diverged { epoch: field, .. } = make::<avc_models::Error<>>() { let _: usize = field; } if let avc_models::Error::Damaged { path: field, .. } = make::<avc_models::Error<>>() { let _: std::path::PathBuf = field; } if let avc_models::Error::Damaged { cause: field, .. } = make::<avc_models::Error<>>() { let _: std::string::String = field; } if let avc_models::Error::Newer { path: field, .. } = make::<avc_models::Error<>>() { let _: std::path::PathBuf = field; } if let avc_models::Error::Newer { found: field, .. } = make::<avc_models::Error<>>() { let _: u64 = field; } if let avc_models::Error::Newer { known: field, .. } = make::<avc_models::Error<>>() { let _: u64 = field; } if let avc_models::Error::OtherRun { 0: field, .. } = make::<avc_models::Error<>>() { let _: std::path::PathBuf = field; } if let avc_models::Error::Device { 0: field, .. } = make::<avc_models::Error<>>() { let _: std::string::String = field; } if let avc_models::Error::File { 0: field, .. } = make::<avc_models::Error<>>() { let _: avc_core::FileError = field; } if let avc_models::Error::Track { 0: field, .. } = make::<avc_models::Error<>>() { let _: avc_features::Error = field; } match make::<avc_models::Error<>>() { avc_models::Error::Setting { 0: _ } => {} avc_models::Error::Data { 0: _ } => {} avc_models::Error::Diverged { epoch: _ } => {} avc_models::Error::Damaged { path: _, cause: _ } => {} avc_models::Error::Newer { path: _, found: _, known: _ } => {} avc_models::Error::OtherRun { 0: _ } => {} avc_models::Error::Device { 0: _ } => {} avc_models::Error::File { 0: _ } => {} avc_models::Error::Track { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + std::convert::From<avc_core::FileError> + std::convert::From<avc_features::Error> {} fn found<>() where  { wanted::<>() } };
use avc_models::Model as _;
fn avc_models_Model<>() {  match make::<avc_models::Model<>>() { avc_models::Model { .. } => {} } }
fn avc_models_Model_save<'this>(this: &'this (avc_models::Model), path: &'_ (std::path::Path)) -> std::result::Result<(), avc_models::Error> where  { <avc_models::Model>::save(this, path) }
fn avc_models_Model_load<>(path: &'_ (std::path::Path)) -> std::result::Result<avc_models::Model, avc_models::Error> where  { <avc_models::Model>::load(path) }
fn avc_models_Model_starter<>() -> avc_models::Model where  { <avc_models::Model>::starter() }
fn avc_models_Model_from_bytes<>(path: &'_ (std::path::Path), bytes: &'_ ([u8])) -> std::result::Result<avc_models::Model, avc_models::Error> where  { <avc_models::Model>::from_bytes(path, bytes) }
fn avc_models_Model_new<>(network: avc_models::Network, schema: avc_features::Schema, seed: u64) -> std::result::Result<avc_models::Model, avc_models::Error> where  { <avc_models::Model>::new(network, schema, seed) }
fn avc_models_Model_on_device<'this>(this: &'this (avc_models::Model), device: avc_models::Device) -> std::result::Result<avc_models::Model, avc_models::Error> where  { <avc_models::Model>::on_device(this, device) }
fn avc_models_Model_network<'this>(this: &'this (avc_models::Model)) -> &'this (avc_models::Network) where  { <avc_models::Model>::network(this) }
fn avc_models_Model_schema<'this>(this: &'this (avc_models::Model)) -> &'this (avc_features::Schema) where  { <avc_models::Model>::schema(this) }
fn avc_models_Model_training<'this>(this: &'this (avc_models::Model)) -> std::option::Option<&'this (avc_models::Training)> where  { <avc_models::Model>::training(this) }
fn avc_models_Model_split<'this>(this: &'this (avc_models::Model)) -> &'this (avc_core::Split) where  { <avc_models::Model>::split(this) }
fn avc_models_Model_set_split<'this>(this: &'this mut (avc_models::Model), split: avc_core::Split) where  { <avc_models::Model>::set_split(this, split) }
fn avc_models_Model_trained_on<'this>(this: &'this (avc_models::Model), subject: &'_ (str)) -> bool where  { <avc_models::Model>::trained_on(this, subject) }
fn avc_models_Model_predict<'this>(this: &'this (avc_models::Model), features: avc_core::ndarray::ArrayView2<'_, f32>) -> std::result::Result<avc_models::Prediction, avc_models::Error> where  { <avc_models::Model>::predict(this, features) }
fn avc_models_Model_predict_bag<'this>(this: &'this (avc_models::Model), features: avc_core::ndarray::ArrayView2<'_, f32>) -> std::result::Result<avc_models::Prediction, avc_models::Error> where  { <avc_models::Model>::predict_bag(this, features) }
fn avc_models_Model_predict_at<'this>(this: &'this (avc_models::Model), features: avc_core::ndarray::ArrayView2<'_, f32>, fps: std::option::Option<f64>) -> std::result::Result<avc_models::Prediction, avc_models::Error> where  { <avc_models::Model>::predict_at(this, features, fps) }
fn avc_models_Model_predict_track<'this>(this: &'this (avc_models::Model), track: avc_features::Track) -> std::result::Result<avc_models::Prediction, avc_models::Error> where  { <avc_models::Model>::predict_track(this, track) }
fn avc_models_Model_fingerprint<'this>(this: &'this (avc_models::Model)) -> std::string::String where  { <avc_models::Model>::fingerprint(this) }
const _: () = { fn wanted<>() where  avc_models::Model: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_models::Aggregation as _;
fn avc_models_Aggregation<>() {  match make::<avc_models::Aggregation<>>() { avc_models::Aggregation::Attention {  } => {} avc_models::Aggregation::Mean {  } => {} avc_models::Aggregation::PerFrame {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Aggregation: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Aggregation: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Architecture as _;
fn avc_models_Architecture<>() {  match make::<avc_models::Architecture<>>() { avc_models::Architecture::BiGru {  } => {} avc_models::Architecture::Aggregator {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Architecture: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Architecture: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Network as _;
fn avc_models_Network<>() { if let avc_models::Network { architecture: field, .. } = make::<avc_models::Network<>>() { let _: avc_models::Architecture = field; } if let avc_models::Network { hidden: field, .. } = make::<avc_models::Network<>>() { let _: usize = field; } if let avc_models::Network { layers: field, .. } = make::<avc_models::Network<>>() { let _: usize = field; } if let avc_models::Network { output: field, .. } = make::<avc_models::Network<>>() { let _: avc_models::Output = field; } if let avc_models::Network { aggregation: field, .. } = make::<avc_models::Network<>>() { let _: avc_models::Aggregation = field; } if let avc_models::Network { window: field, .. } = make::<avc_models::Network<>>() { let _: std::option::Option<std::num::NonZeroUsize> = field; } if let avc_models::Network { leading_features: field, .. } = make::<avc_models::Network<>>() { let _: std::option::Option<std::num::NonZeroUsize> = field; } match make::<avc_models::Network<>>() { avc_models::Network { architecture: _, hidden: _, layers: _, output: _, aggregation: _, window: _, leading_features: _, .. } => {} } }
fn avc_models_Network_bigru<>() -> avc_models::Network where  { <avc_models::Network>::bigru() }
fn avc_models_Network_aggregator<>() -> avc_models::Network where  { <avc_models::Network>::aggregator() }
const _: () = { fn wanted<>() where  avc_models::Network: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Network: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Output as _;
fn avc_models_Output<>() {  match make::<avc_models::Output<>>() { avc_models::Output::Frame {  } => {} avc_models::Output::Window {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Output: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Output: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Prediction as _;
fn avc_models_Prediction<>() { if let avc_models::Prediction { frames: field, .. } = make::<avc_models::Prediction<>>() { let _: std::vec::Vec<avc_core::Av> = field; } if let avc_models::Prediction { attention: field, .. } = make::<avc_models::Prediction<>>() { let _: std::vec::Vec<f32> = field; } match make::<avc_models::Prediction<>>() { avc_models::Prediction { frames: _, attention: _, .. } => {} } }
fn avc_models_Prediction_overall<'this>(this: &'this (avc_models::Prediction)) -> avc_core::Av where  { <avc_models::Prediction>::overall(this) }
const _: () = { fn wanted<>() where  avc_models::Prediction: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_models::Streaming as _;
fn avc_models_Streaming<'a>() {  match make::<avc_models::Streaming<'a>>() { avc_models::Streaming { .. } => {} } }
fn avc_models_Streaming_new<'a>(model: &'a (avc_models::Model)) -> std::result::Result<avc_models::Streaming<'a>, avc_models::Error> where  { <avc_models::Streaming<'a>>::new(model) }
fn avc_models_Streaming_push<'this, 'a>(this: &'this mut (avc_models::Streaming<'a>), time: f64, features: &'_ ([f32])) -> std::result::Result<std::option::Option<avc_core::Av>, avc_models::Error> where  { <avc_models::Streaming<'a>>::push(this, time, features) }
const _: () = { fn wanted<'a>() where  avc_models::Streaming<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<'a>() where  { wanted::<>() } };
use avc_models::Epoch as _;
fn avc_models_Epoch<>() { if let avc_models::Epoch { number: field, .. } = make::<avc_models::Epoch<>>() { let _: usize = field; } if let avc_models::Epoch { rate: field, .. } = make::<avc_models::Epoch<>>() { let _: f64 = field; } if let avc_models::Epoch { loss: field, .. } = make::<avc_models::Epoch<>>() { let _: f64 = field; } if let avc_models::Epoch { validation: field, .. } = make::<avc_models::Epoch<>>() { let _: std::option::Option<avc_core::Av<avc_metrics::Scores>> = field; } match make::<avc_models::Epoch<>>() { avc_models::Epoch { number: _, rate: _, loss: _, validation: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_models::Epoch: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Epoch: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Optimizer as _;
fn avc_models_Optimizer<>() {  match make::<avc_models::Optimizer<>>() { avc_models::Optimizer::Adam {  } => {} avc_models::Optimizer::AdamW {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_models::Optimizer: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Optimizer: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::Trained as _;
fn avc_models_Trained<>() { if let avc_models::Trained { model: field, .. } = make::<avc_models::Trained<>>() { let _: avc_models::Model = field; } if let avc_models::Trained { history: field, .. } = make::<avc_models::Trained<>>() { let _: std::vec::Vec<avc_models::Epoch> = field; } if let avc_models::Trained { kept_epoch: field, .. } = make::<avc_models::Trained<>>() { let _: usize = field; } match make::<avc_models::Trained<>>() { avc_models::Trained { model: _, history: _, kept_epoch: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_models::Trained: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_models::Trainer as _;
fn avc_models_Trainer<>() {  match make::<avc_models::Trainer<>>() { avc_models::Trainer { .. } => {} } }
fn avc_models_Trainer_checkpoint<>(this: avc_models::Trainer, path: &'_ (std::path::Path)) -> std::result::Result<avc_models::Trainer, avc_models::Error> where  { <avc_models::Trainer>::checkpoint(this, path) }
fn avc_models_Trainer_new<>(model: avc_models::Model, training: avc_models::Training, train: avc_core::Samples) -> std::result::Result<avc_models::Trainer, avc_models::Error> where  { <avc_models::Trainer>::new(model, training, train) }
fn avc_models_Trainer_validation<>(this: avc_models::Trainer, validation: avc_core::Samples) -> std::result::Result<avc_models::Trainer, avc_models::Error> where  { <avc_models::Trainer>::validation(this, validation) }
fn avc_models_Trainer_history<'this>(this: &'this (avc_models::Trainer)) -> &'this ([avc_models::Epoch]) where  { <avc_models::Trainer>::history(this) }
fn avc_models_Trainer_run<>(this: avc_models::Trainer, on_epoch: impl std::ops::FnMut(&'_ (avc_models::Epoch))) -> std::result::Result<avc_models::Trained, avc_models::Error> where  { <avc_models::Trainer>::run(this, on_epoch) }
fn avc_models_Trainer_epoch<'this>(this: &'this mut (avc_models::Trainer)) -> std::result::Result<avc_models::Epoch, avc_models::Error> where  { <avc_models::Trainer>::epoch(this) }
const _: () = { fn wanted<>() where  avc_models::Trainer: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_models::Training as _;
fn avc_models_Training<>() { if let avc_models::Training { seed: field, .. } = make::<avc_models::Training<>>() { let _: u64 = field; } if let avc_models::Training { epochs: field, .. } = make::<avc_models::Training<>>() { let _: usize = field; } if let avc_models::Training { steps_per_epoch: field, .. } = make::<avc_models::Training<>>() { let _: std::option::Option<std::num::NonZeroUsize> = field; } if let avc_models::Training { batch: field, .. } = make::<avc_models::Training<>>() { let _: usize = field; } if let avc_models::Training { optimizer: field, .. } = make::<avc_models::Training<>>() { let _: avc_models::Optimizer = field; } if let avc_models::Training { rate: field, .. } = make::<avc_models::Training<>>() { let _: f64 = field; } if let avc_models::Training { decay: field, .. } = make::<avc_models::Training<>>() { let _: f64 = field; } if let avc_models::Training { restart_epochs: field, .. } = make::<avc_models::Training<>>() { let _: std::option::Option<std::num::NonZeroUsize> = field; } if let avc_models::Training { dropout: field, .. } = make::<avc_models::Training<>>() { let _: f64 = field; } if let avc_models::Training { shake_shake: field, .. } = make::<avc_models::Training<>>() { let _: bool = field; } if let avc_models::Training { standardise: field, .. } = make::<avc_models::Training<>>() { let _: bool = field; } if let avc_models::Training { random_offsets: field, .. } = make::<avc_models::Training<>>() { let _: bool = field; } if let avc_models::Training { change_weight: field, .. } = make::<avc_models::Training<>>() { let _: f64 = field; } if let avc_models::Training { averaging: field, .. } = make::<avc_models::Training<>>() { let _: f64 = field; } match make::<avc_models::Training<>>() { avc_models::Training { seed: _, epochs: _, steps_per_epoch: _, batch: _, optimizer: _, rate: _, decay: _, restart_epochs: _, dropout: _, shake_shake: _, standardise: _, random_offsets: _, change_weight: _, averaging: _, .. } => {} } }
fn avc_models_Training_bigru<>() -> avc_models::Training where  { <avc_models::Training>::bigru() }
fn avc_models_Training_aggregator<>() -> avc_models::Training where  { <avc_models::Training>::aggregator() }
fn avc_models_Training_check<'this>(this: &'this (avc_models::Training)) -> std::result::Result<(), avc_models::Error> where  { <avc_models::Training>::check(this) }
const _: () = { fn wanted<>() where  avc_models::Training: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_models::Training: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_models::fingerprint as _;
fn avc_models_fingerprint<>(samples: &'_ (avc_core::Samples)) -> std::string::String where  { avc_models::fingerprint(samples) }
}
#[rustfmt::skip]
mod of_avc_vision {
use super::make;
use avc_vision::Error as _;
fn avc_vision_Error<>() { if let avc_vision::Error::Media { path: field, .. } = make::<avc_vision::Error<>>() { let _: std::path::PathBuf = field; } if let avc_vision::Error::Media { cause: field, .. } = make::<avc_vision::Error<>>() { let _: std::string::String = field; } if let avc_vision::Error::Weights { path: field, .. } = make::<avc_vision::Error<>>() { let _: std::path::PathBuf = field; } if let avc_vision::Error::Weights { cause: field, .. } = make::<avc_vision::Error<>>() { let _: std::string::String = field; } if let avc_vision::Error::Setup { 0: field, .. } = make::<avc_vision::Error<>>() { let _: std::string::String = field; } if let avc_vision::Error::Ffmpeg { 0: field, .. } = make::<avc_vision::Error<>>() { let _: std::io::Error = field; } if let avc_vision::Error::OtherFeatures { 0: field, .. } = make::<avc_vision::Error<>>() { let _: std::string::String = field; } if let avc_vision::Error::Network { 0: field, .. } = make::<avc_vision::Error<>>() { let _: std::string::String = field; } if let avc_vision::Error::File { 0: field, .. } = make::<avc_vision::Error<>>() { let _: avc_core::FileError = field; } if let avc_vision::Error::Track { 0: field, .. } = make::<avc_vision::Error<>>() { let _: avc_features::Error = field; } match make::<avc_vision::Error<>>() { avc_vision::Error::Media { path: _, cause: _ } => {} avc_vision::Error::Weights { path: _, cause: _ } => {} avc_vision::Error::Setup { 0: _ } => {} avc_vision::Error::Ffmpeg { 0: _ } => {} avc_vision::Error::OtherFeatures { 0: _ } => {} avc_vision::Error::Network { 0: _ } => {} avc_vision::Error::File { 0: _ } => {} avc_vision::Error::Track { 0: _ } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_vision::Error: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + std::error::Error + std::fmt::Display + std::convert::From<avc_core::FileError> + std::convert::From<avc_features::Error> {} fn found<>() where  { wanted::<>() } };
use avc_vision::EmoNet as _;
fn avc_vision_EmoNet<>() {  match make::<avc_vision::EmoNet<>>() { avc_vision::EmoNet { .. } => {} } }
fn avc_vision_EmoNet_load<>(path: &'_ (std::path::Path), runtime: avc_vision::Runtime) -> std::result::Result<avc_vision::EmoNet, avc_vision::Error> where  { <avc_vision::EmoNet>::load(path, runtime) }
const _: () = { fn wanted<>() where  avc_vision::EmoNet: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + avc_vision::Extractor {} fn found<>() where  { wanted::<>() } };
use avc_vision::Emoca as _;
fn avc_vision_Emoca<>() {  match make::<avc_vision::Emoca<>>() { avc_vision::Emoca { .. } => {} } }
fn avc_vision_Emoca_load<>(path: &'_ (std::path::Path), runtime: avc_vision::Runtime) -> std::result::Result<avc_vision::Emoca, avc_vision::Error> where  { <avc_vision::Emoca>::load(path, runtime) }
const _: () = { fn wanted<>() where  avc_vision::Emoca: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + avc_vision::Extractor {} fn found<>() where  { wanted::<>() } };
use avc_vision::Extractor as _;
fn avc_vision_Extractor_name<'this>(this: &'this (Own_avc_vision_Extractor)) -> &'this (str) where  { avc_vision::Extractor::name(this) }
fn avc_vision_Extractor_width<'this>(this: &'this (Own_avc_vision_Extractor)) -> usize where  { avc_vision::Extractor::width(this) }
fn avc_vision_Extractor_crop<'this>(this: &'this (Own_avc_vision_Extractor), image: &'_ (avc_vision::Image), face: &'_ (avc_vision::Face)) -> std::vec::Vec<f32> where  { avc_vision::Extractor::crop(this, image, face) }
fn avc_vision_Extractor_features<'this>(this: &'this (Own_avc_vision_Extractor), crop: &'_ ([f32])) -> std::result::Result<avc_vision::Features, avc_vision::Error> where  { avc_vision::Extractor::features(this, crop) }
fn avc_vision_Extractor_check_suits<'this>(this: &'this (Own_avc_vision_Extractor), model: &'_ (avc_features::Schema)) -> std::result::Result<(), avc_vision::Error> where  { avc_vision::Extractor::check_suits(this, model) }
fn avc_vision_Extractor_extract<'this>(this: &'this (Own_avc_vision_Extractor), image: &'_ (avc_vision::Image), face: &'_ (avc_vision::Face)) -> std::result::Result<avc_vision::Features, avc_vision::Error> where  { avc_vision::Extractor::extract(this, image, face) }
struct Own_avc_vision_Extractor; impl avc_vision::Extractor for Own_avc_vision_Extractor { fn name(self: &'_ (Own_avc_vision_Extractor)) -> &'_ (str) { make() } fn width(self: &'_ (Own_avc_vision_Extractor)) -> usize { make() } fn crop(self: &'_ (Own_avc_vision_Extractor), image: &'_ (avc_vision::Image), face: &'_ (avc_vision::Face)) -> std::vec::Vec<f32> { make() } fn features(self: &'_ (Own_avc_vision_Extractor), crop: &'_ ([f32])) -> std::result::Result<avc_vision::Features, avc_vision::Error> { make() } }
use avc_vision::ExtractorKind as _;
fn avc_vision_ExtractorKind<>() {  match make::<avc_vision::ExtractorKind<>>() { avc_vision::ExtractorKind::Mesh {  } => {} avc_vision::ExtractorKind::Emoca {  } => {} avc_vision::ExtractorKind::EmoNet {  } => {} avc_vision::ExtractorKind::Onnx {  } => {} _ => {} } }
fn avc_vision_ExtractorKind_of<>(schema: &'_ (avc_features::Schema)) -> std::option::Option<avc_vision::ExtractorKind> where  { <avc_vision::ExtractorKind>::of(schema) }
fn avc_vision_ExtractorKind_load<>(this: avc_vision::ExtractorKind, weights: std::option::Option<&'_ (std::path::Path)>, settings: avc_vision::OnnxSettings, runtime: avc_vision::Runtime) -> std::result::Result<std::boxed::Box<dyn avc_vision::Extractor>, avc_vision::Error> where  { <avc_vision::ExtractorKind>::load(this, weights, settings, runtime) }
const _: () = { fn wanted<>() where  avc_vision::ExtractorKind: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_vision::ExtractorKind: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_vision::FaceModel as _;
fn avc_vision_FaceModel<>() {  match make::<avc_vision::FaceModel<>>() { avc_vision::FaceModel { .. } => {} } }
fn avc_vision_FaceModel_built_in<>() -> avc_vision::FaceModel where  { <avc_vision::FaceModel>::built_in() }
fn avc_vision_FaceModel_fit<>(faces: &'_ ([avc_vision::Face])) -> std::option::Option<avc_vision::FaceModel> where  { <avc_vision::FaceModel>::fit(faces) }
fn avc_vision_FaceModel_save<'this>(this: &'this (avc_vision::FaceModel), path: &'_ (std::path::Path)) -> std::result::Result<(), avc_vision::Error> where  { <avc_vision::FaceModel>::save(this, path) }
fn avc_vision_FaceModel_coefficients<'this>(this: &'this (avc_vision::FaceModel), face: &'_ (avc_vision::Face)) -> std::vec::Vec<f32> where  { <avc_vision::FaceModel>::coefficients(this, face) }
const _: () = { fn wanted<>() where  avc_vision::FaceModel: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + avc_vision::Extractor {} fn found<>() where  { wanted::<>() } };
use avc_vision::Features as _;
fn avc_vision_Features<>() { if let avc_vision::Features { values: field, .. } = make::<avc_vision::Features<>>() { let _: std::vec::Vec<f32> = field; } if let avc_vision::Features { estimate: field, .. } = make::<avc_vision::Features<>>() { let _: std::option::Option<avc_core::Av> = field; } match make::<avc_vision::Features<>>() { avc_vision::Features { values: _, estimate: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_vision::Features: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::convert::From<std::vec::Vec<f32>> {} fn found<>() where  { wanted::<>() } };
use avc_vision::OnnxExtractor as _;
fn avc_vision_OnnxExtractor<>() {  match make::<avc_vision::OnnxExtractor<>>() { avc_vision::OnnxExtractor { .. } => {} } }
fn avc_vision_OnnxExtractor_load<>(path: &'_ (std::path::Path), settings: avc_vision::OnnxSettings, runtime: avc_vision::Runtime) -> std::result::Result<avc_vision::OnnxExtractor, avc_vision::Error> where  { <avc_vision::OnnxExtractor>::load(path, settings, runtime) }
const _: () = { fn wanted<>() where  avc_vision::OnnxExtractor: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug + avc_vision::Extractor {} fn found<>() where  { wanted::<>() } };
use avc_vision::OnnxSettings as _;
fn avc_vision_OnnxSettings<>() { if let avc_vision::OnnxSettings { size: field, .. } = make::<avc_vision::OnnxSettings<>>() { let _: usize = field; } if let avc_vision::OnnxSettings { crop: field, .. } = make::<avc_vision::OnnxSettings<>>() { let _: f32 = field; } if let avc_vision::OnnxSettings { mean: field, .. } = make::<avc_vision::OnnxSettings<>>() { let _: [f32; 3] = field; } if let avc_vision::OnnxSettings { deviation: field, .. } = make::<avc_vision::OnnxSettings<>>() { let _: [f32; 3] = field; } if let avc_vision::OnnxSettings { channels_last: field, .. } = make::<avc_vision::OnnxSettings<>>() { let _: bool = field; } match make::<avc_vision::OnnxSettings<>>() { avc_vision::OnnxSettings { size: _, crop: _, mean: _, deviation: _, channels_last: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_vision::OnnxSettings: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::default::Default {} fn found<>() where  { wanted::<>() } };
use avc_vision::BlazeFace as _;
fn avc_vision_BlazeFace<>() {  match make::<avc_vision::BlazeFace<>>() { avc_vision::BlazeFace { .. } => {} } }
fn avc_vision_BlazeFace_load<>(range: avc_vision::Range, runtime: avc_vision::Runtime) -> std::result::Result<avc_vision::BlazeFace, avc_vision::Error> where  { <avc_vision::BlazeFace>::load(range, runtime) }
fn avc_vision_BlazeFace_detect<'this>(this: &'this (avc_vision::BlazeFace), image: &'_ (avc_vision::Image)) -> std::result::Result<std::vec::Vec<avc_vision::Detection>, avc_vision::Error> where  { <avc_vision::BlazeFace>::detect(this, image) }
const _: () = { fn wanted<>() where  avc_vision::BlazeFace: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_vision::Bounds as _;
fn avc_vision_Bounds<>() { if let avc_vision::Bounds { x: field, .. } = make::<avc_vision::Bounds<>>() { let _: f32 = field; } if let avc_vision::Bounds { y: field, .. } = make::<avc_vision::Bounds<>>() { let _: f32 = field; } if let avc_vision::Bounds { width: field, .. } = make::<avc_vision::Bounds<>>() { let _: f32 = field; } if let avc_vision::Bounds { height: field, .. } = make::<avc_vision::Bounds<>>() { let _: f32 = field; } match make::<avc_vision::Bounds<>>() { avc_vision::Bounds { x: _, y: _, width: _, height: _ } => {} } }
const _: () = { fn wanted<>() where  avc_vision::Bounds: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + serde::Serialize {} fn found<>() where  { wanted::<>() } };
use avc_vision::Detection as _;
fn avc_vision_Detection<>() { if let avc_vision::Detection { bounds: field, .. } = make::<avc_vision::Detection<>>() { let _: avc_vision::Bounds = field; } if let avc_vision::Detection { points: field, .. } = make::<avc_vision::Detection<>>() { let _: [[f32; 2]; 6] = field; } if let avc_vision::Detection { score: field, .. } = make::<avc_vision::Detection<>>() { let _: f32 = field; } match make::<avc_vision::Detection<>>() { avc_vision::Detection { bounds: _, points: _, score: _, .. } => {} } }
const _: () = { fn wanted<>() where  avc_vision::Detection: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_vision::Face as _;
fn avc_vision_Face<>() {  match make::<avc_vision::Face<>>() { avc_vision::Face { .. } => {} } }
fn avc_vision_Face_landmarks<'this>(this: &'this (avc_vision::Face)) -> &'this ([[f32; 3]]) where  { <avc_vision::Face>::landmarks(this) }
fn avc_vision_Face_bounds<'this>(this: &'this (avc_vision::Face)) -> avc_vision::Bounds where  { <avc_vision::Face>::bounds(this) }
fn avc_vision_Face_rotation<'this>(this: &'this (avc_vision::Face)) -> [[f32; 3]; 3] where  { <avc_vision::Face>::rotation(this) }
fn avc_vision_Face_head_angle<'this>(this: &'this (avc_vision::Face)) -> f32 where  { <avc_vision::Face>::head_angle(this) }
const _: () = { fn wanted<>() where  avc_vision::Face: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq {} fn found<>() where  { wanted::<>() } };
use avc_vision::FaceFinder as _;
fn avc_vision_FaceFinder<>() {  match make::<avc_vision::FaceFinder<>>() { avc_vision::FaceFinder { .. } => {} } }
fn avc_vision_FaceFinder_load<>(runtime: avc_vision::Runtime) -> std::result::Result<avc_vision::FaceFinder, avc_vision::Error> where  { <avc_vision::FaceFinder>::load(runtime) }
fn avc_vision_FaceFinder_find<'this>(this: &'this (avc_vision::FaceFinder), image: &'_ (avc_vision::Image)) -> std::result::Result<std::vec::Vec<avc_vision::Face>, avc_vision::Error> where  { <avc_vision::FaceFinder>::find(this, image) }
fn avc_vision_FaceFinder_landmarks<'this>(this: &'this (avc_vision::FaceFinder), image: &'_ (avc_vision::Image), detection: &'_ (avc_vision::Detection)) -> std::result::Result<std::option::Option<avc_vision::Face>, avc_vision::Error> where  { <avc_vision::FaceFinder>::landmarks(this, image, detection) }
const _: () = { fn wanted<>() where  avc_vision::FaceFinder: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_vision::Range as _;
fn avc_vision_Range<>() {  match make::<avc_vision::Range<>>() { avc_vision::Range::Short {  } => {} avc_vision::Range::Full {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_vision::Range: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_vision::Tracker as _;
fn avc_vision_Tracker<'a>() {  match make::<avc_vision::Tracker<'a>>() { avc_vision::Tracker { .. } => {} } }
fn avc_vision_Tracker_new<'a>(finder: &'a (avc_vision::FaceFinder)) -> avc_vision::Tracker<'a> where  { <avc_vision::Tracker<'a>>::new(finder) }
fn avc_vision_Tracker_push<'this, 'a>(this: &'this mut (avc_vision::Tracker<'a>), time: f64, image: &'_ (avc_vision::Image)) -> std::result::Result<std::vec::Vec<(u64, avc_vision::Face)>, avc_vision::Error> where  { <avc_vision::Tracker<'a>>::push(this, time, image) }
fn avc_vision_Tracker_remembers<'this, 'a>(this: &'this (avc_vision::Tracker<'a>), id: u64) -> bool where  { <avc_vision::Tracker<'a>>::remembers(this, id) }
const _: () = { fn wanted<'a>() where  avc_vision::Tracker<'a>: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::fmt::Debug {} fn found<'a>() where  { wanted::<>() } };
use avc_vision::Frame as _;
fn avc_vision_Frame<>() { if let avc_vision::Frame { index: field, .. } = make::<avc_vision::Frame<>>() { let _: usize = field; } if let avc_vision::Frame { time: field, .. } = make::<avc_vision::Frame<>>() { let _: f64 = field; } if let avc_vision::Frame { image: field, .. } = make::<avc_vision::Frame<>>() { let _: avc_vision::Image = field; } match make::<avc_vision::Frame<>>() { avc_vision::Frame { index: _, time: _, image: _, .. } => {} } }
fn avc_vision_Frame_new<>(index: usize, time: f64, image: avc_vision::Image) -> avc_vision::Frame where  { <avc_vision::Frame>::new(index, time, image) }
const _: () = { fn wanted<>() where  avc_vision::Frame: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_vision::Image as _;
fn avc_vision_Image<>() {  match make::<avc_vision::Image<>>() { avc_vision::Image { .. } => {} } }
fn avc_vision_Image_from_rgb<>(width: u32, height: u32, pixels: std::vec::Vec<u8>) -> std::option::Option<avc_vision::Image> where  { <avc_vision::Image>::from_rgb(width, height, pixels) }
fn avc_vision_Image_open<>(path: &'_ (std::path::Path)) -> std::result::Result<avc_vision::Image, avc_vision::Error> where  { <avc_vision::Image>::open(path) }
fn avc_vision_Image_width<'this>(this: &'this (avc_vision::Image)) -> u32 where  { <avc_vision::Image>::width(this) }
fn avc_vision_Image_height<'this>(this: &'this (avc_vision::Image)) -> u32 where  { <avc_vision::Image>::height(this) }
fn avc_vision_Image_pixels<'this>(this: &'this (avc_vision::Image)) -> &'this ([u8]) where  { <avc_vision::Image>::pixels(this) }
fn avc_vision_Image_pixels_mut<'this>(this: &'this mut (avc_vision::Image)) -> &'this mut ([u8]) where  { <avc_vision::Image>::pixels_mut(this) }
fn avc_vision_Image_mirrored<'this>(this: &'this (avc_vision::Image)) -> avc_vision::Image where  { <avc_vision::Image>::mirrored(this) }
fn avc_vision_Image_preview<'this>(this: &'this (avc_vision::Image), longest: u16) -> std::vec::Vec<u8> where  { <avc_vision::Image>::preview(this, longest) }
const _: () = { fn wanted<>() where  avc_vision::Image: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_vision::Media as _;
fn avc_vision_Media<>() { if let avc_vision::Media::Video { 0: field, .. } = make::<avc_vision::Media<>>() { let _: std::path::PathBuf = field; } if let avc_vision::Media::Images { 0: field, .. } = make::<avc_vision::Media<>>() { let _: std::vec::Vec<std::path::PathBuf> = field; } match make::<avc_vision::Media<>>() { avc_vision::Media::Video { 0: _ } => {} avc_vision::Media::Images { 0: _ } => {} _ => {} } }
fn avc_vision_Media_at<>(path: &'_ (std::path::Path)) -> std::result::Result<std::option::Option<avc_vision::Media>, avc_vision::Error> where  { <avc_vision::Media>::at(path) }
fn avc_vision_Media_files<'this>(this: &'this (avc_vision::Media)) -> &'this ([std::path::PathBuf]) where  { <avc_vision::Media>::files(this) }
const _: () = { fn wanted<>() where  avc_vision::Media: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_vision::Source as _;
fn avc_vision_Source<>() { if let avc_vision::Source::File { 0: field, .. } = make::<avc_vision::Source<>>() { let _: std::path::PathBuf = field; } if let avc_vision::Source::Camera { 0: field, .. } = make::<avc_vision::Source<>>() { let _: std::string::String = field; } if let avc_vision::Source::Stream { 0: field, .. } = make::<avc_vision::Source<>>() { let _: std::string::String = field; } match make::<avc_vision::Source<>>() { avc_vision::Source::File { 0: _ } => {} avc_vision::Source::Camera { 0: _ } => {} avc_vision::Source::Stream { 0: _ } => {} _ => {} } }
fn avc_vision_Source_named<>(name: impl std::convert::Into<std::ffi::OsString>) -> avc_vision::Source where  { <avc_vision::Source>::named(name) }
const _: () = { fn wanted<>() where  avc_vision::Source: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
use avc_vision::Stopper as _;
fn avc_vision_Stopper<>() {  match make::<avc_vision::Stopper<>>() { avc_vision::Stopper { .. } => {} } }
fn avc_vision_Stopper_stop<'this>(this: &'this (avc_vision::Stopper)) where  { <avc_vision::Stopper>::stop(this) }
fn avc_vision_Stopper_is_stopped<'this>(this: &'this (avc_vision::Stopper)) -> bool where  { <avc_vision::Stopper>::is_stopped(this) }
const _: () = { fn wanted<>() where  avc_vision::Stopper: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_vision::Video as _;
fn avc_vision_Video<>() {  match make::<avc_vision::Video<>>() { avc_vision::Video { .. } => {} } }
fn avc_vision_Video_open<>(source: &'_ (avc_vision::Source)) -> std::result::Result<avc_vision::Video, avc_vision::Error> where  { <avc_vision::Video>::open(source) }
fn avc_vision_Video_stopper<'this>(this: &'this (avc_vision::Video)) -> avc_vision::Stopper where  { <avc_vision::Video>::stopper(this) }
const _: () = { fn wanted<>() where  avc_vision::Video: std::marker::Send + std::marker::Unpin + std::fmt::Debug + std::iter::Iterator {} fn found<>() where  { wanted::<>() } };
use avc_vision::Runtime as _;
fn avc_vision_Runtime<>() {  match make::<avc_vision::Runtime<>>() { avc_vision::Runtime::Rten {  } => {} avc_vision::Runtime::Ort {  } => {} _ => {} } }
const _: () = { fn wanted<>() where  avc_vision::Runtime: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::marker::Copy + std::fmt::Debug + std::default::Default + std::cmp::PartialEq + std::cmp::Eq {} fn found<>() where  { wanted::<>() } };
const _: () = { fn wanted<'de>() where  avc_vision::Runtime: serde::Deserialize<'de> {} fn found<'de>() where  { wanted::<>() } };
use avc_vision::Recording as _;
fn avc_vision_Recording<>() {  match make::<avc_vision::Recording<>>() { avc_vision::Recording { .. } => {} } }
fn avc_vision_Recording_extract<>(media: &'_ (avc_vision::Media), finder: &'_ (avc_vision::FaceFinder), extractor: &'_ (dyn avc_vision::Extractor), on_bad_image: impl std::ops::Fn(&'_ (avc_vision::Error))) -> std::result::Result<avc_vision::Recording, avc_vision::Error> where  { <avc_vision::Recording>::extract(media, finder, extractor, on_bad_image) }
fn avc_vision_Recording_save<'this>(this: &'this (avc_vision::Recording), path: &'_ (std::path::Path)) -> std::result::Result<(), avc_vision::Error> where  { <avc_vision::Recording>::save(this, path) }
fn avc_vision_Recording_load<>(path: &'_ (std::path::Path)) -> std::result::Result<avc_vision::Recording, avc_vision::Error> where  { <avc_vision::Recording>::load(path) }
fn avc_vision_Recording_track<'this>(this: &'this (avc_vision::Recording), source: &'_ (std::path::Path)) -> std::result::Result<avc_features::Track, avc_vision::Error> where  { <avc_vision::Recording>::track(this, source) }
fn avc_vision_Recording_frames<'this>(this: &'this (avc_vision::Recording)) -> usize where  { <avc_vision::Recording>::frames(this) }
fn avc_vision_Recording_times<'this>(this: &'this (avc_vision::Recording)) -> std::option::Option<std::vec::Vec<f64>> where  { <avc_vision::Recording>::times(this) }
fn avc_vision_Recording_part<'this>(this: &'this (avc_vision::Recording), frames: std::ops::Range<usize>) -> avc_vision::Recording where  { <avc_vision::Recording>::part(this, frames) }
fn avc_vision_Recording_estimates<'this>(this: &'this (avc_vision::Recording)) -> std::vec::Vec<avc_core::Av> where  { <avc_vision::Recording>::estimates(this) }
const _: () = { fn wanted<>() where  avc_vision::Recording: std::marker::Send + std::marker::Sync + std::marker::Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::clone::Clone + std::fmt::Debug {} fn found<>() where  { wanted::<>() } };
use avc_vision::setup as _;
fn avc_vision_setup<>(source: std::option::Option<&'_ (std::path::Path)>) -> std::result::Result<std::path::PathBuf, avc_vision::Error> where  { avc_vision::setup(source) }
}
