//! Turns `migrations/` into one JSON document, which loads far faster than YAML at each start.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn sorted_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=migrations");
    let mut passes: Vec<serde_json::Value> = Vec::new();
    for product in sorted_entries(Path::new("migrations"))?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(product)?.iter().filter(|path| path.extension().is_some_and(|end| end == "yaml")) {
            let pass = serde_saphyr::from_str(&fs::read_to_string(file)?);
            passes.push(pass.map_err(|error| format!("{}: {error}", file.display()))?);
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("migrations.json"), serde_json::to_string(&passes)?)?)
}
