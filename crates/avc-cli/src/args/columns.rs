use avc_datasets::{Role, Roles};

// A doc comment would become the commands' own help.
#[derive(clap::Args)]
pub struct RoleArgs {
    /// Give a column its role, as in stamp=time-ms, 'Emb*=ignored' or A=arousal; `avc inspect FILE` shows them
    #[arg(
        long,
        visible_alias = "roles",
        value_name = "COLUMN=ROLE",
        value_delimiter = ',',
        value_parser = named_role
    )]
    role: Vec<(String, Role)>,
}

fn named_role(text: &str) -> Result<(String, Role), String> {
    let (name, role) = text.rsplit_once('=').ok_or("write COLUMN=ROLE, such as stamp=time-ms")?;
    Ok((name.trim().to_owned(), role.parse()?))
}

impl RoleArgs {
    pub fn roles(&self) -> Roles {
        let mut roles = Roles::default();
        for (name, role) in &self.role {
            roles.insert(name, *role);
        }
        roles
    }
}
