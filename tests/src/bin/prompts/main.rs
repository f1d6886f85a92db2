//! Real prompts, built with dialoguer and inquire as their own documentation does.

use std::error::Error;
use std::process::ExitCode;

const COLOURS: [&str; 3] = ["red", "green", "blue"];

fn ask(library: &str, prompt: &str) -> Result<String, Box<dyn Error>> {
    Ok(match (library, prompt) {
        ("dialoguer", "select") => {
            let select = dialoguer::Select::new().with_prompt("Colour").items(COLOURS).default(0);
            COLOURS[select.interact()?].to_owned()
        }
        ("dialoguer", "multi-select") => {
            let chosen =
                dialoguer::MultiSelect::new().with_prompt("Colours").items(COLOURS).interact()?;
            chosen.iter().map(|&index| COLOURS[index]).collect::<Vec<_>>().join("+")
        }
        ("dialoguer", "confirm") => {
            dialoguer::Confirm::new().with_prompt("Delete?").interact()?.to_string()
        }
        ("dialoguer", "text") => dialoguer::Input::new().with_prompt("Name").interact_text()?,
        ("dialoguer", "password") => {
            dialoguer::Password::new().with_prompt("Password").interact()?.len().to_string()
        }
        ("inquire", "select") => {
            inquire::Select::new("Colour", COLOURS.to_vec()).prompt()?.to_owned()
        }
        ("inquire", "multi-select") => {
            inquire::MultiSelect::new("Colours", COLOURS.to_vec()).prompt()?.join("+")
        }
        ("inquire", "confirm") => inquire::Confirm::new("Delete?").prompt()?.to_string(),
        ("inquire", "text") => inquire::Text::new("Name").prompt()?,
        ("inquire", "password") => {
            inquire::Password::new("Password").without_confirmation().prompt()?.len().to_string()
        }
        _ => unreachable!("there is no prompt `{library} {prompt}`"),
    })
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().collect();
    match ask(&args[1], &args[2]) {
        Ok(answer) => {
            println!("answer: {answer}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
