//! The command line that repeats a job, for its report.

use std::ffi::OsString;

/// These take a value, and change no result. The settings of a `--config` file are among the arguments already.
const DROPPED: [&str; 4] = ["--out", "--threads", "--shard", "--config"];

/// For a POSIX shell. It writes into a new folder, since the job's own would only be found finished.
pub fn command_line(arguments: &[OsString]) -> String {
    let mut words = vec!["avc".to_owned()];
    let mut arguments = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            break;
        }
        let flag = argument.split('=').next().unwrap_or_default();
        if DROPPED.contains(&argument.as_ref()) {
            arguments.next();
        } else if !DROPPED.contains(&flag) && flag != "--json" {
            words.push(quoted(&argument));
        }
    }
    words.extend(["--out".into(), "repeated".into()]);
    let after_dashes: Vec<String> = arguments.map(|argument| quoted(&argument)).collect();
    if !after_dashes.is_empty() {
        words.push("--".into());
    }
    [words, after_dashes].concat().join(" ")
}

fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=,:+".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_text_and_the_output_is_new() {
        let arguments = [
            "/bin/avc",
            "train",
            "it's $(here)",
            "--out",
            "a",
            "--threads=2",
            "--json",
            "--seed",
            "1",
        ];
        assert_eq!(
            super::command_line(&arguments.map(Into::into)),
            r"avc train 'it'\''s $(here)' --seed 1 --out repeated"
        );
    }
}
