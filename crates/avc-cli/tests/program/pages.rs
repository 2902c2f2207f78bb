use crate::browser::Browser;
use crate::{Desk, QUICK};

/// People and ids whose names are formulas, markup and paths.
fn awkward_names() -> Desk {
    run_and_study_with_names("=../<script>", "=<img src=x>")
}

/// With a folder `run` and a folder `study`, whose ids and people's names start so.
pub fn run_and_study_with_names(id: &str, person: &str) -> Desk {
    let desk = Desk::with_sample();
    let row = |index: usize| {
        format!(
            "{id}{index},{person}{},hri-avc/features/P01_T0{}_I0{}.npy,0.{},0.{}\n",
            index % 3,
            index / 6,
            index % 6 + 1,
            index % 7,
            index % 5
        )
    };
    desk.write(
        "manifest.csv",
        format!("id,subject,features,arousal,valence\n{}", (0..18).map(row).collect::<String>()),
    );
    desk.run(&format!("train . {QUICK} --out run"));
    desk.run(&format!("study individual . {QUICK} --out study"));
    desk
}

#[test]
fn names_stay_text_in_tables_and_pages() {
    let desk = awkward_names();
    desk.run("evaluate run/model.safetensors . --predictions out");
    for table in
        ["run/split.csv", "study/report.csv", "out/predictions.csv"].map(|name| desk.read(name))
    {
        assert!(
            table.contains("'=<img") && table.split([',', '\n']).all(|cell| !cell.starts_with('=')),
            "{table}"
        );
    }
    for page in ["run/report.html", "study/report.html"].map(|name| desk.read(name)) {
        assert!(
            page.contains("&lt;script&gt;")
                && !page.contains("<script")
                && !page.contains("<img")
                && !page.contains("NaN")
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_finds_the_tables_and_plots() {
    let desk = awkward_names();
    for name in ["run/report.html", "study/report.html"] {
        let mut browser = Browser::open(&desk, &format!("file://{}", desk.path(name).display()));
        let page = browser.wait_for("document.readyState == 'complete' && document.body.innerHTML");
        let page = page.as_str().unwrap();
        assert!(
            page.matches("<svg").count() >= 9
                && page.contains("<tbody>")
                && page.contains("Attention over time")
                && !page.contains("<img"),
            "{page}"
        );
    }
}
