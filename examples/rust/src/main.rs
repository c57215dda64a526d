//! `cargo run -p maskagent-example -- URL`: a local model fills the contact form at URL.
//! Further arguments go to Chromium.
//!
//! The core does no I/O. The browser comes in through `Cdp` (see `devtools.rs`), and the model
//! through `Http`, which the feature `reqwest` supplies.

mod devtools;

use maskagent_core::{Agent, Chromium, Data, Guard, GuardOptions, Model, ModelOptions};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the address of a contact form")?;

    let mut options = GuardOptions::default();
    options.data = Data::from([
        ("name", "Ann Keller"),
        ("email", "ann.keller@example.com"),
        ("phone", "+1 202 555 0143"),
    ]);
    let browser = Chromium::new(devtools::Tab::open(&url).await?);
    let model = Model::connect(ModelOptions::default())?;

    let mut agent = Agent::new(browser, model, Guard::new(options)?);
    let result = agent.run("Fill out this contact form").await;
    for step in &result.steps {
        println!("{}. {}", step.step, step.result);
    }
    match result.error {
        Some(error) => println!("{error}"),
        None => println!("{}", format!("{:?}", result.status).to_lowercase()),
    }
    Ok(())
}
