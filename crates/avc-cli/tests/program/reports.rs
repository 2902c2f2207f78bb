//! What the reports of runs and studies say, and `avc report`.

use std::fs;

use crate::browser::Browser;
use crate::{Desk, QUICK, number};

#[test]
fn a_runs_report_says_how_good_on_whom_and_how_to_repeat_it() {
    let desk = Desk::with_sample();
    let run = desk.json(&format!("train sewa {QUICK} --out run"));
    let page = desk.read("run/report.html");
    let split = desk.read("run/split.csv");
    let tested =
        split.lines().find(|line| line.ends_with(",test")).unwrap().split(',').nth(1).unwrap();
    let answer = page.split(r#"class="answer">"#).nth(1).unwrap().split('<').next().unwrap();
    let ccc = format!("{:.3} for arousal", number(&run["test"]["arousal"]["ccc"]));
    assert!(
        answer.contains(tested) && answer.contains(&ccc) && answer.contains("never trained on"),
        "{answer}"
    );
    let scores = desk.read("run/report/scores.csv");
    let parts: Vec<&str> = scores.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(parts[1..4], ["Train", "Validation", "Test"]);
    assert!(scores.lines().nth(1).unwrap().contains('[') && scores.contains("Baseline"));
    let files = |extension: &str| {
        let entries = fs::read_dir(desk.path("run/report")).unwrap();
        entries
            .filter(|entry| {
                entry.as_ref().unwrap().path().extension().is_some_and(|own| own == extension)
            })
            .count()
    };
    assert_eq!(
        [files("svg"), files("csv"), files("tex")],
        ["<svg", "<table", "<table"].map(|tag| page.matches(tag).count())
    );
    assert!(page.contains("Best, arousal") && !page.contains("overlap"));

    let command = page.split("<pre>avc ").nth(1).unwrap().split("</pre>").next().unwrap();
    desk.run(command);
    assert!(desk.bytes("repeated/model.safetensors") == desk.bytes("run/model.safetensors"));

    for again in [format!("train sewa {QUICK} --out run"), "report run".into()] {
        fs::remove_file(desk.path("run/report.html")).unwrap();
        desk.run(&again);
        assert_eq!(desk.read("run/report.html"), page);
    }
}

#[test]
fn overlapping_people_get_a_warning_and_positive_labels_no_sign_agreement() {
    let desk = Desk::with_sample();
    let run = desk.json(&format!("train hri-avc {QUICK} --split-by sample --out run"));
    let page = desk.read("run/report.html");
    assert!(page.contains("The people overlap") && !page.contains("SAGR"));
    assert!(run["test"]["valence"]["sagr"].is_null());
}

#[test]
fn a_study_of_folds_shows_each_folds_people_and_the_true_median() {
    let desk = Desk::with_sample();
    let study = desk.json(&format!("study folds sewa {QUICK} --folds 2 --seeds 1 --out folds"));
    let runs = &study["arms"][0]["runs"];
    let [first, second] = [0, 1].map(|run| number(&runs[run]["mean_ccc"]));
    let folds = desk.read("folds/report/each-fold.csv");
    let last_cell = |line: &str| line.rsplit(',').next().unwrap().parse::<f64>().unwrap();
    assert!(
        folds.contains("P0") && (last_cell(folds.lines().nth(2).unwrap()) - second).abs() < 1e-3,
        "{folds}"
    );
    let scores = desk.read("folds/report/scores-on-new-people.csv");
    let median: f64 = scores.lines().nth(1).unwrap().split(',').nth(2).unwrap().parse().unwrap();
    assert!((median - first.midpoint(second)).abs() < 1e-3);
}

#[test]
fn runs_stand_side_by_side_and_are_not_compared_across_splits() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out a"));
    desk.run(&format!("train sewa {QUICK} --rate 0.01 --out b"));
    desk.run(&format!("train sewa {QUICK} --split-by sample --out c"));
    desk.run("report a b");
    assert!(desk.read("comparison.html").contains("has the highest mean CCC"));
    assert_eq!(
        desk.read("comparison/settings-that-differ.csv"),
        "setting,a,b\ntraining.rate,0.001,0.01\n"
    );
    desk.run("report a c --out both");
    assert!(desk.read("both/report.html").contains("cannot be compared"));
    desk.fails("report a b --out a", "it is the input");
    desk.fails("report sewa", "no folder of a run or a study");
    fs::remove_file(desk.path("b/scores.json")).unwrap();
    desk.fails("report b", "it is not finished");
}

#[test]
#[ignore = "needs Chromium"]
fn long_names_are_whole_and_legible_in_a_narrow_dark_window() {
    let long = "WWW_the_participant_of_the_second_morning_with_the_robot_\\input{x}_参加者_";
    let desk = crate::pages::run_and_study_with_names(long, long);
    let table = desk.read("study/report/attention.tex").replace(r"\penalty500{}", "");
    assert!(table.contains(r"robot\_\textbackslash{}input\{x\}"));
    for name in ["run/report.html", "study/report.html"] {
        let mut browser = Browser::open(&desk, &format!("file://{}", desk.path(name).display()));
        browser.narrow_and_dark();
        browser.wait_for(
            "document.readyState == 'complete' && innerWidth == 375 && \
             document.documentElement.scrollWidth <= 375",
        );
        browser.wait_for(
            "[...document.querySelectorAll('svg text')].every((text) => {
                const own = text.getBoundingClientRect();
                const svg = text.ownerSVGElement.getBoundingClientRect();
                const pixels = 13 * text.ownerSVGElement.getScreenCTM().a;
                const fits = own.left >= svg.left && own.right <= svg.right;
                return fits && own.bottom <= svg.bottom && pixels > 11;
            })",
        );
        browser.wait_for(
            "getComputedStyle(document.querySelector('svg text')).fill == 'rgb(230, 233, 238)'",
        );
        browser.press("Tab");
        browser.wait_for(
            "document.activeElement.querySelector('table') && document.activeElement.role == \
             'region'",
        );
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_tables_compile_and_fit_the_page() {
    let name = "Zoë_Łukasz_Иван_参加者_50%_ą_";
    let desk = crate::pages::run_and_study_with_names(name, name);
    desk.run(&format!("study folds sewa {QUICK} --folds 2 --seeds 1 --baseline paper --out folds"));
    let mut document = String::from("\\documentclass{article}\\begin{document}\n");
    for file in ["run", "study", "folds"]
        .iter()
        .flat_map(|job| desk.path(job).join("report").read_dir().unwrap())
    {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|own| own == "tex") {
            document += &format!("\\input{{{}}}\\clearpage\n", path.display());
        }
    }
    desk.write("paper.tex", document + "\\end{document}\n");
    let mut latex = std::process::Command::new("pdflatex");
    let output = latex
        .args(["-interaction=nonstopmode", "paper.tex"])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !said.contains("Overfull \\hbox"), "{said}");
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and real footage"]
fn a_long_recording_of_several_people_can_be_read_without_the_video() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/faces/three-people.gif -vf drawbox=t=fill:enable='eq(n,20)' -pix_fmt yuv420p short.mp4");
    desk.ffmpeg("-stream_loop 39 -i short.mp4 -c copy long.mp4");
    desk.write("events.csv", "file,person,subject,start,end,event\nlong,left,Ann,0,1,glance\nlong,,,1,130,talk\ngone,,,0,1,talk\n");
    desk.run(
        "predict starter long.mp4 --everyone --people 3 --events events.csv --report page.html",
    );
    let mut browser = Browser::open(&desk, &format!("file://{}", desk.path("page.html").display()));
    let text = browser.wait_for("document.readyState == 'complete' && document.body.innerText");
    for part in [
        "Where each person usually is",
        "0: Ann",
        "in view (s)",
        "glance",
        "match no input",
        "The people behind",
    ] {
        assert!(text.as_str().unwrap().contains(part), "{part}: {text}");
    }
    // One frame in 41 is lost, so the strip covers little of its room.
    browser.wait_for(
        "[...document.querySelectorAll('polygon')].every((strip) => {
            const heights = [...strip.points].map(({y}) => 180 - y);
            return heights.reduce((sum, own) => sum + own) / heights.length / 18 < 0.15;
        })",
    );
}

#[test]
fn pages_give_verdicts_and_tables_have_no_gaps_or_apostrophes() {
    let desk = Desk::with_sample();
    desk.run(&format!("train sewa {QUICK} --out run"));
    assert!(desk.read("run/report.html").contains("overfit"));
    desk.run(&format!("study folds sewa {QUICK} --folds 2 --seeds 1 --baseline paper --out folds"));
    for file in desk.path("folds/report").read_dir().unwrap().map(|file| file.unwrap().path()) {
        let is_table = file.extension().is_some_and(|own| own == "csv");
        assert!(!is_table || !fs::read_to_string(&file).unwrap().contains(",'"), "{file:?}");
    }
    desk.run("report run folds");
    let settings = desk.read("comparison/settings-that-differ.csv");
    assert!(
        settings.lines().count() < 8 && !settings.contains(",,") && !settings.contains(",\n"),
        "{settings}"
    );
}
