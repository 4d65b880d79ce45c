//! Reads a file's numbers and holds them to one decimal mark. With two, one of them might group
//! thousands, and `1.000` could be 1 or 1000.

use super::super::failure::quote;
use super::super::table;

#[derive(Debug, Default)]
pub struct Numbers {
    pub decimal_mark: Option<char>,
}

impl Numbers {
    pub fn finite(&mut self, name: &str, field: &str) -> Result<f64, String> {
        let Some(value) = table::number(field).filter(|value| value.is_finite()) else {
            return Err(format!("{name} is {}, not a finite number", quote(field)));
        };
        if let Some(mark) = field.chars().find(|c| ['.', ','].contains(c)) {
            let usual = *self.decimal_mark.get_or_insert(mark);
            if mark != usual {
                return Err(format!(
                    "{name} is {}, but earlier numbers have '{usual}' in them: \
                     use one decimal mark, and none between thousands",
                    quote(field)
                ));
            }
        }
        Ok(value)
    }

    /// Also from `780.0` and `7.8e+02`.
    pub fn whole(&mut self, name: &str, field: &str) -> Result<i64, String> {
        let value = self.finite(name, field)?;
        // Beyond this, an f64 could merge two ids.
        if value.fract() != 0.0 || value.abs() >= 1e15 {
            return Err(format!(
                "{name} is {}, not a whole number of up to 15 digits: \
                 if the columns are in another order, give it with --columns",
                quote(field)
            ));
        }
        Ok(value as i64)
    }
}
