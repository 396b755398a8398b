//! `tdcs cache`

use indicatif::{HumanBytes, HumanDuration};
use serde_json::json;
use tdcs::source::{Cache, CacheEntry};

use crate::cli::error::{CliError, Result};
use crate::cli::output::{print_json, print_text};

/// List the cached models, or clear them
#[derive(clap::Args)]
#[command(after_help = format!("The cache is under XDG_CACHE_HOME. After each build, the least recently used \
models are evicted until it fits TDCS_CACHE_MB megabytes (default {}).

Examples:
  tdcs cache
  tdcs cache clear", Cache::DEFAULT_MEGABYTES))]
pub struct ManageCache {
    /// What to do
    #[arg(default_value = "list")]
    action: Action,
    /// Print the models listed or removed as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Show each model's size and last use
    List,
    /// Remove them all; each is built again when next needed
    Clear,
}

impl ManageCache {
    pub fn run(self) -> Result<()> {
        let cache = Cache::from_environment()?.ok_or(CliError::NoHomeDirectory)?;
        let models = cache.list_models();
        if self.action == Action::Clear {
            cache.clear()?;
        }
        let directory = cache.directory.to_string_lossy();
        let total_bytes = models.iter().map(|model| model.byte_count).sum();
        if self.json {
            let to_json =
                |model: &CacheEntry| json!({"path": model.path.to_string_lossy(), "bytes": model.byte_count});
            let models: Vec<_> = models.iter().map(to_json).collect();
            let limit = cache.max_bytes;
            return print_json(
                &json!({"folder": directory, "bytes": total_bytes, "limit": limit, "models": models}),
            );
        }
        let plural_suffix = if models.len() == 1 { "" } else { "s" };
        let total = format!("{} model{plural_suffix}, {}", models.len(), HumanBytes(total_bytes));
        if self.action == Action::Clear {
            return print_text(format!("{directory}: removed {total}"));
        }
        print_text(format!("{directory}: {total} of at most {}", HumanBytes(cache.max_bytes)))?;
        models.iter().try_for_each(|model| {
            let name = model.path.file_name().unwrap_or_default().display();
            let age = HumanDuration(model.last_used.elapsed().unwrap_or_default());
            print_text(format!("{name}  {:>11}  used {age} ago", HumanBytes(model.byte_count).to_string()))
        })
    }
}
