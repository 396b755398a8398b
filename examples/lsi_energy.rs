//! Prints the fraction of an exact SVD's energy that a model built with `--space lsi` captures:
//!
//! ```text
//! cargo run --release --example lsi_energy -- MODEL
//! ```

use std::error::Error;

use tdcs::Model;

fn main() -> Result<(), Box<dyn Error>> {
    let model = Model::open(std::env::args().nth(1).ok_or("usage: lsi_energy MODEL")?)?;
    println!("{:.5}", model.compute_lsi_energy_ratio()?);
    Ok(())
}
