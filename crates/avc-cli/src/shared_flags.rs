//! Flags that several commands have. Each fills the setting of its name.

use crate::flag::{Flag, Kind, choice, flag, number, path, switch, text};

pub const GENERAL: &[Flag] = &[
    number("seed", "N", "Fixes all that is drawn at random [default: 0]"),
    number("threads", "N", "Threads to use [default: all cores]"),
    choice(
        "device",
        &["cpu", "plain", "cuda", "metal"],
        "Where models run; cuda and metal need a build with that feature [default: cpu]",
    ),
    switch("json", "Print the result as JSON"),
    switch("overwrite", "Replace what is not this job's own earlier output; never an input"),
    path("config", "FILE.toml", "Read flags from a TOML file, as in `epochs = 10`"),
];

pub const ROLE: Flag = text(
    "role",
    "COLUMN=ROLE",
    "Give a column its role, as in stamp=time-ms, 'Emb*=ignored' or A=arousal; \
     `avc inspect FILE` shows them",
)
.or("roles")
.repeating();
pub const HOLD_LABELS: Flag = switch(
    "hold-labels",
    "Let each label hold until the next [default: where a file is plainly a log of changes]",
);
pub const FEATURES_FROM: Flag = text(
    "features-from",
    "EXTRACTOR",
    "What made the features of a dataset, a file or a model that does not record it",
);
pub const DIMENSION: Flag = choice(
    "dimension",
    &["arousal", "valence"],
    "What a `value` or `rating` column holds, if its file's path does not say",
);
pub const POOLING: Flag = choice(
    "pooling",
    &["joined", "clip", "subject"],
    "Join all frames, or average the scores of clips or of people [default: joined]",
);
pub const SHARD: Flag = text(
    "shard",
    "I/N",
    "Do only share I of N, with I from 0; the last to finish writes the result",
);
pub const TOPIC: Flag =
    text("topic", "TOPIC", "The topic of a ROS bag's images, if it has several");
pub const NEUTRAL_SECONDS: Flag = number(
    "neutral-seconds",
    "SECONDS",
    "Make each person's estimates relative to their first seconds in view, in which their face is \
     neutral",
);

pub const INFERENCE: &[Flag] = &[
    switch("streaming", "Give what `avc live` would have given: the model sees only the past"),
    switch("overlap", "bigru: let its windows overlap, so that their borders leave no jumps"),
];

pub const PEOPLE: &[Flag] = &[
    switch(
        "everyone",
        "Follow every person, in place of one. They are numbered from 0 as they appear, then from \
         the left",
    ),
    number(
        "people",
        "N",
        "How many people each recording shows [default: as many as look different]",
    ),
];

pub const LABELS: &[Flag] = &[
    text("label-range", "LO..HI", "The range of the labels [default: -1..1, and 0..2 for HRI-AVC]"),
    switch("trim", "Where features and labels differ in length, use the frames that both have"),
    number(
        "max-angle",
        "DEGREES",
        "Drop frames whose head is turned further [default: 50 for bags, none for clips]",
    ),
    choice(
        "rating",
        &["a", "v", "av"],
        "SEWA: which set of labels [default: the model's, or else v]",
    ),
    switch("keep-excluded", "HRI-AVC: keep P03, P05, P10 and P11, whom the paper leaves out"),
    switch("drop-warm-up", "HRI-AVC: leave out the warm-up trial T00"),
    HOLD_LABELS,
    ROLE,
];

pub const DATA: &[Flag] = &[
    FEATURES_FROM,
    path(
        "features",
        "DIR",
        "The folder with the features of a SEWA or HRI-AVC folder [default: DATA/features]",
    ),
    number(
        "fps",
        "FPS",
        "The rate of feature files that state none; all others are resampled to it",
    ),
    flag(
        "columns",
        Kind::List,
        "NAMES",
        "The columns of feature tables to use; `AU*` stands for all that start with AU",
    ),
    text(
        "delay",
        "SECONDS|auto",
        "Give each frame the label from this much later, for the raters' delay. In train and \
         study, `auto` finds it from the training data [default: the model's, or else 0]",
    ),
    switch("jaw", "Add the jaw's 3 rotations to the features"),
    switch("clip-outliers", "Hold features within ±4"),
    number("fill-gaps", "FRAMES", "Interpolate gaps of up to this many frames"),
    switch("per-person", "Standardise each person's features on their own"),
];

pub const FACES: &[Flag] = &[
    FEATURES_FROM,
    text(
        "extractor",
        "NAME",
        "What makes the features: mesh, siglip, blendshapes, dinov2, or with --weights emoca, \
         emonet or onnx. Join several with + [default: the model's, or else mesh+siglip]",
    ),
    path("weights", "FILE", "The extractor's checkpoint, folder or ONNX file"),
    choice(
        "crop",
        &["authors", "mesh"],
        "emoca, emonet: the landmarks that the crop is laid around [default: the model's, or else \
         authors]",
    ),
    number(
        "min-face",
        "PIXELS",
        "Also search in tiles for faces down to this size, such as 32; slower",
    ),
    choice(
        "runtime",
        &["rten", "f32", "int8", "ort"],
        "What runs the networks. rten has SigLIP in 8 bits, f32 nothing, and int8 also EMOCA; ort needs a \
         build with that feature, and ORT_DYLIB_PATH [default: rten]",
    ),
    number("input-size", "PIXELS", "onnx: the side of its input [default: 224]"),
    number(
        "input-crop",
        "FACTOR",
        "onnx: the side of the crop, in sides of the face [default: 1.1]",
    ),
    flag(
        "input-mean",
        Kind::Numbers(','),
        "R,G,B",
        "onnx: what is taken from colours in 0..1 [default: ImageNet's]",
    ),
    flag(
        "input-deviation",
        Kind::Numbers(','),
        "R,G,B",
        "onnx: what they are then divided by [default: ImageNet's]",
    ),
    switch("channels-last", "onnx: its input is (1, size, size, 3)"),
];

pub const RECIPE: &[Flag] = &[
    choice(
        "model",
        &["bigru", "aggregator", "causal"],
        "The network; causal is the one for live use [default: bigru for clips, aggregator for \
         bags]",
    ),
    choice("recipe", &["paper", "recommended"], "The settings to start from [default: paper]"),
    number("epochs", "N", "Passes over the data"),
    number("steps-per-epoch", "N", "Steps in an epoch, in place of one pass"),
    switch("augment", "Add blends of the training clips"),
    choice("output", &["frame", "window"], "What the bi-GRU gives a label pair for"),
    choice(
        "aggregation",
        &["attention", "mean", "per-frame"],
        "How the aggregator joins a bag's frames",
    ),
    number("window", "N", "Frames in a window of a GRU, or in a bag cut from a clip")
        .or("bag-frames"),
    number("hidden", "N", "Units in a layer"),
    number("layers", "N", "Layers of a GRU"),
    number("leading-features", "N", "Use only this many of the first features"),
    number("batch", "N", "Windows or bags in a step"),
    choice("optimizer", &["adam", "adamw"], "How weight decay is applied"),
    number("rate", "RATE", "The learning rate"),
    number("decay", "DECAY", "The weight decay"),
    number("restart-epochs", "N", "Epochs between warm restarts; 0 for a constant rate"),
    number("dropout", "SHARE", "The share dropped between a GRU's layers"),
    switch("shake-shake", "Draw the loss's three weights anew for each step"),
    switch("standardise", "Standardise each feature over the training data"),
    switch("random-offsets", "Move the windows' borders in each epoch"),
    number(
        "change-weight",
        "WEIGHT",
        "The weight of a further loss on how a GRU follows changes within 16 frames",
    ),
    number(
        "averaging",
        "DECAY",
        "Keep a moving average of the weights, with this decay for each step",
    ),
    switch("train-on-validation", "Train on the validation split too, and keep the last epoch"),
];

pub const BLENDING: &[Flag] = &[
    number("clip-frames", "N", "Cut the clips to this length before blending them"),
    choice(
        "selection",
        &["paper", "balanced", "repeat"],
        "How sources, targets and weights are chosen [default: paper]",
    ),
    choice(
        "granularity",
        &["video", "frame"],
        "Pair whole clips or single frames [default: video]",
    ),
    choice("clustering", &["kmeans", "bins"], "How the rare clips are found [default: kmeans]"),
    number("clusters", "K", "The number of clusters, or of bins in a square grid [default: 16]"),
    choice(
        "target",
        &["similar", "similar-in-cluster", "near", "random"],
        "What a source is blended with [default: similar]",
    ),
    choice(
        "blend",
        &["full-weighted", "selective-weighted", "random"],
        "How features are mixed [default: full-weighted]",
    ),
    choice(
        "lengths",
        &["cut", "resample"],
        "How clips of unequal length are matched [default: cut]",
    ),
    number("sources", "N", "The number of sources [default: 100 for each 430 clips]"),
    number("targets", "N", "Blends for each source [default: 6]"),
    number("neighbours", "N", "Similar clips among which `balanced` chooses [default: 24]"),
    text("blend-weights", "LO..HI", "The range of the source's weight [default: 0.25..0.75]"),
    number(
        "kept-share",
        "SHARE",
        "The share of features that random and selective blending keep [default: 0.5]",
    ),
];
