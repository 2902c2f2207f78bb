use std::path::PathBuf;

use serde_json::json;

use crate::console::Console;

#[derive(clap::Args)]
pub struct Report {
    /// Folders of finished runs or studies; several are set side by side
    #[arg(required = true, value_name = "RUN_OR_STUDY")]
    folders: Vec<PathBuf>,
    /// The page to write, or a folder for it [default: the run's own, or comparison.html]
    #[arg(long, value_name = "FILE.html|DIR")]
    out: Option<PathBuf>,
}

impl Report {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let page = avc_experiments::write_report(&self.folders, self.out.as_deref())?;
        let files = page.with_extension("").display().to_string();
        let page = page.display().to_string();
        let text = format!("The page is {page}; its figures and tables are in {files}");
        console.print_either(&text, &json!({"page": page, "files": files}))
    }
}
