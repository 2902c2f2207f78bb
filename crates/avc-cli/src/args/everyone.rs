use std::num::NonZeroUsize;

use avc_experiments::Everyone;

#[derive(clap::Args)]
pub struct EveryoneArgs {
    /// Follow every person, in place of one face. They are numbered from 0 as they appear, then from the left
    #[arg(long)]
    everyone: bool,
    /// With --everyone: how many people each recording shows [default: as many as look different]
    #[arg(long, value_name = "N", requires = "everyone")]
    people: Option<NonZeroUsize>,
}

impl EveryoneArgs {
    pub fn everyone(&self) -> Option<Everyone> {
        let mut everyone = Everyone::default();
        everyone.people = self.people;
        self.everyone.then_some(everyone)
    }
}
