//! The file that supplies variables which the process lacks.

/// The `KEY=value` lines of an env file, in order.
pub fn parse(text: &str) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for line in text.lines() {
        if let Some((key, value)) = line.split_once('=')
            && !key.trim().starts_with('#')
        {
            let value = value.trim();
            let value = match value.as_bytes() {
                [b'"', .., b'"'] | [b'\'', .., b'\''] => &value[1..value.len() - 1],
                _ => value,
            };
            variables.push((key.trim().to_owned(), value.to_owned()));
        }
    }
    variables
}

#[cfg(test)]
mod tests {
    #[test]
    fn trims_unquotes_once_and_skips_what_is_no_assignment() {
        let text = " A = 1 # kept\n# B=2\nnothing\nC=\"'x'\"\nD=\"\nexport E=a=b\n";
        let expected = [("A", "1 # kept"), ("C", "'x'"), ("D", "\""), ("export E", "a=b")];
        assert_eq!(super::parse(text), expected.map(|(key, value)| (key.into(), value.into())));
    }
}
