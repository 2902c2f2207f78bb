//! The libraries name their settings and calls. This gives the program's flags and commands in their place.

/// Settings whose flag is not their own name with dashes.
const RENAMED: [(&str, &str); 3] =
    [("roles", "role"), ("architecture", "model"), ("source", "from")];

const COMMANDS: [(&str, &str); 7] = [
    ("an `Extraction`", "`avc extract`"),
    ("an `Inspection`", "`avc inspect`"),
    ("a `RaterFusion`", "`avc raters`"),
    ("a `Predictor`", "`avc predict`"),
    ("a `RecipeComparison`", "`avc study folds`"),
    ("`avc_vision::setup`", "`avc setup`"),
    ("`avc_vision::setup_all`", "`avc setup --all`"),
];

/// "set `x` to `y`" becomes "pass --x y", and "the setting `x`" becomes "--x".
pub fn with_flags(message: &str) -> String {
    let mut message = message.to_owned();
    for (call, command) in COMMANDS {
        message = message.replace(call, command);
    }
    let message = replace_settings(&message, "the setting `", "");
    replace_settings(&message, " set `", " pass ")
}

fn replace_settings(message: &str, opening: &str, verb: &str) -> String {
    let mut pieces = message.split(opening);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_name =
            |name: &str| name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
        let Some((name, rest)) = piece.split_once('`').filter(|(name, _)| is_name(name)) else {
            result += &format!("{opening}{piece}");
            continue;
        };
        let renamed = RENAMED.iter().find(|(setting, _)| *setting == name);
        let flag = renamed.map_or(name, |(_, flag)| flag).replace('_', "-");
        // A value may follow the name.
        match rest.strip_prefix(" to `").and_then(|rest| rest.split_once('`')) {
            Some((value, rest)) => result += &format!("{verb}--{flag} {value}{rest}"),
            None => result += &format!("{verb}--{flag}{rest}"),
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use clap::CommandFactory;

    use super::*;

    fn sources(folder: &Path) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
    }

    #[test]
    fn settings_and_calls_become_flags_and_commands() {
        assert_eq!(
            with_flags(
                "lower the setting `clip_frames`, set `architecture` to `bigru`, set `trim` to \
                 cut, or run an `Extraction`"
            ),
            "lower --clip-frames, pass --model bigru, pass --trim to cut, or run `avc extract`"
        );
        assert_eq!(with_flags("the data set `My 1`"), "the data set `My 1`");
    }

    #[test]
    fn libraries_name_no_flags_and_only_settings_that_have_one() {
        let program = crate::Program::command();
        let commands = program.get_subcommands().chain([&program]);
        let flags: Vec<&str> = commands
            .flat_map(|command| command.get_arguments())
            .filter_map(|arg| arg.get_long())
            .collect();
        let named_flags = |text: &str| -> Vec<String> {
            let name = |rest: &str| {
                rest.chars()
                    .take_while(|&letter| letter.is_ascii_lowercase() || letter == '-')
                    .collect()
            };
            text.split(" --").skip(1).map(name).collect()
        };
        let mut settings = 0;
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")) {
            let name = path.to_string_lossy().replace('\\', "/");
            if !name.ends_with(".rs") || !name.contains("/src/") || name.contains("../avc-cli/") {
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                assert!(named_flags(line).is_empty() && !line.contains("`avc "), "{name}: {line}");
                for flag in named_flags(&with_flags(line)) {
                    assert!(flags.contains(&flag.as_str()), "{name}: no flag --{flag}");
                    settings += 1;
                }
            }
        }
        assert!(settings > 20);
    }
}
