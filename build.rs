//! Turns `migrations/` into JSON, which loads far faster than YAML at each start.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;

fn sorted_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=migrations");
    let (mut passes, mut gates, mut constraints) = (Vec::new(), Vec::new(), Vec::new());
    let mut arguments = Vec::new();
    for product in sorted_entries(Path::new("migrations"))?
        .iter()
        .filter(|path| path.is_dir())
    {
        for file in sorted_entries(product)?
            .iter()
            .filter(|path| path.extension().is_some_and(|end| end == "yaml"))
        {
            let pass = serde_saphyr::from_str(&fs::read_to_string(file)?);
            let mut pass: serde_json::Value = pass.map_err(|error| format!("{}: {error}", file.display()))?;
            // Most runs meet no gate, so the gates go to a document of their own, read when the first is met.
            if let Some(own) = pass.as_object_mut().and_then(|pass| pass.remove("gates")) {
                gates.push((pass["release"].clone(), own));
            }
            // So do the constraints, which only a run with an add-on's target needs.
            if let Some(own) = pass.as_object_mut().and_then(|pass| pass.remove("constraints")) {
                constraints.push(json!({"product": pass["product"], "release": pass["release"], "constraints": own}));
            }
            // And what only a component's arguments are compared with.
            let mut of_arguments = json!({"product": pass["product"], "release": pass["release"]});
            for key in ["flags", "flag-values", "unregistered"] {
                if let Some(own) = pass.as_object_mut().and_then(|pass| pass.remove(key)) {
                    of_arguments[key] = own;
                }
            }
            if pass["product"] == "kubernetes" {
                arguments.push(of_arguments);
            }
            passes.push(pass);
        }
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("arguments.json"), serde_json::to_string(&arguments)?)?;
    fs::write(folder.join("gates.json"), serde_json::to_string(&gates)?)?;
    fs::write(folder.join("constraints.json"), serde_json::to_string(&constraints)?)?;
    // One pass a line, so that all cores can read them.
    let lines: Vec<String> = passes.iter().map(serde_json::Value::to_string).collect();
    Ok(fs::write(folder.join("migrations.jsonl"), lines.join("\n"))?)
}
