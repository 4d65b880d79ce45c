//! Works out how a recording is written, from its first row and the lines above it.

use super::super::failure::{Failure, quote};
use super::super::table::{self, SEPARATORS};
use super::super::text::{Line, Text};
use super::columns::Columns;
use super::units::{self, Units};

/// No recording has lines this long, and splitting one could take many times the file's memory.
const LONGEST_LINE: usize = 1 << 16;

#[derive(Debug)]
pub struct Format<'a> {
    text: &'a Text,
    first_row: Line<'a>,
    pub separator: char,
    /// The last line above the rows that is not a comment.
    header: Option<Line<'a>>,
    title: Option<Line<'a>>,
}

impl<'a> Format<'a> {
    pub fn of(text: &'a Text) -> Result<Self, Failure> {
        if let Some(line) = text.lines().find(|line| line.text.len() > LONGEST_LINE) {
            return Err(text.failure_at(line.number, "the line is too long to be a row"));
        }
        let (mut header, mut title) = (None, None);
        // Excel puts `sep=;` above a table.
        for line in text.lines().filter_map(content).filter(|line| !line.text.starts_with("sep=")) {
            let separator = table::separator(line.text);
            let fields = table::fields(line.text, separator);
            let numbers = |fields: &[String]| fields.iter().flat_map(|f| table::number(f)).count();
            // Errs towards a row, so that a damaged one is reported and not skipped as a title.
            if numbers(&fields) >= 3 || fields.get(..1).map(numbers) == Some(1) {
                return Ok(Self { text, first_row: line, separator, header, title });
            }
            title = title.or(header.replace(line));
        }
        let line = title.or(header).ok_or(text.failure("the file has no rows of id frame x y"))?;
        let cause = format!("expected rows of id frame x y, found only text: {}", quote(line.text));
        Err(text.failure_at(line.number, cause))
    }

    /// The lines that hold rows. Joined files repeat their header among them.
    pub fn rows(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let (first, header) = (self.first_row.number, self.header.map(|line| line.text));
        let lines = self.text.lines().filter_map(content);
        lines.filter(move |line| line.number >= first && Some(line.text) != header)
    }

    /// The comments above the rows, from the top.
    fn comments(&self) -> impl Iterator<Item = &'a str> {
        let above = self.text.lines().take_while(|line| line.number < self.first_row.number);
        above.filter_map(|line| comment(line.text))
    }

    /// From a comment such as `framerate: 25 fps`.
    pub fn frames_a_second(&self) -> Option<f32> {
        let rates = self.comments().filter_map(|text| setting(text, "framerate")?.parse().ok());
        rates.filter(|rate| (0.01..1e4).contains(rate)).last()
    }

    /// The units of x and y, if the columns' names or a comment such as `unit: cm` state them.
    pub fn units(&self, columns: &Columns) -> Result<Option<Units>, Failure> {
        let in_header = Columns { places: columns.places, names: self.names() }.units();
        // Comments among the rows count too, since the parts of a joined file may differ.
        let in_comments = self.text.lines().filter_map(|line| {
            let comment = comment(line.text)?;
            let set = || [setting(comment, "unit").or_else(|| setting(comment, "units")), None];
            Some((line.number, legend(comment).map_or_else(set, |legend| legend.units())))
        });
        let mut first = None;
        for (line, names) in in_comments.chain(self.header.map(|line| (line.number, in_header))) {
            let fail = |cause| self.text.failure_at(line, format!("{cause}: give it with --unit"));
            let Some(units) = units::of_axes(names).map_err(fail)? else { continue };
            let &mut (first_line, first_units) = first.get_or_insert((line, units));
            if units != first_units {
                return Err(fail(format!("this line and line {first_line} state different units")));
            }
        }
        // No check on the numbers can tell feet from metres.
        let remark = self.comments().find(|comment| units::mentions_another(comment));
        if let (None, Some(remark)) = (first, remark.map(quote)) {
            return Err(self.text.failure(format!("it says {remark}: give the unit with --unit")));
        }
        Ok(first.map(|(_, units)| units))
    }

    /// The header's names, or none.
    fn names(&self) -> Vec<String> {
        let names = |line: Line| table::fields(line.text, self.separator);
        join_units(self.header.map(names).unwrap_or_default(), self.separator)
    }

    /// The order of the columns in rows like `first`, and whether it is certain. It is not while
    /// it rests on habit or a comment, or goes against one.
    pub fn order(
        &self,
        first: &[String],
        given: Option<&Columns>,
    ) -> Result<(Columns, bool), Failure> {
        let fail = |cause: String| self.text.failure_at(self.first_row.number, cause);
        let count = filled(first);
        // A comment may have outlived a change to the rows, so --columns overrules it.
        let noted = self.comments().filter_map(legend).last();
        let columns = match (self.header, given.or(noted.as_ref())) {
            (Some(header), _) => self
                .header_order(first, given)
                .map_err(|cause| self.text.failure_at(header.number, cause))?,
            (None, Some(columns)) => columns.clone(),
            (None, None) if count <= 5 => Columns::USUAL,
            (None, None) => {
                return Err(fail(format!("the row has {count} fields: name them with --columns")));
            }
        };
        let needed = columns.places.into_iter().fold(0, usize::max) + 1;
        if needed > first.len() {
            let row = quote(self.first_row.text);
            return Err(fail(format!("{row} has {count} fields, but its columns need {needed}")));
        }
        let is_disputed = noted.is_some_and(|noted| noted.places != columns.places);
        // A header that is not understood may still go against --columns.
        let is_named = self.header.map(|_| Columns::from_names(&self.names()).is_ok());
        Ok((columns, is_named.unwrap_or(given.is_some() && !is_disputed)))
    }

    /// The order that the header and `--columns` agree on.
    fn header_order(&self, first: &[String], given: Option<&Columns>) -> Result<Columns, String> {
        let names = self.names();
        let (named, count) = (filled(&names), filled(first));
        match (Columns::from_names(&names), given) {
            // Only a clear header shows that what is above it is a title, and not names or units.
            (Err(_), _) if self.title.is_some() => {
                Err("this is not a header that names id, frame, x \
                and y: keep one line of names above the rows, and start other text with #"
                    .into())
            }
            _ if named < count || named > first.len() => Err(format!(
                "the first row has {count} fields, but as a header this line has {named}: \
                 if it is a comment, start it with #"
            )),
            (Ok(own), Some(given)) if own.places != given.places => {
                Err("the header and --columns give different orders: drop one".into())
            }
            (_, Some(given)) => Ok(given.clone()),
            (own, None) => own.map_err(|cause| {
                format!("in the header, {cause}: give the order, as in --columns frame,id,x,y")
            }),
        }
    }
}

/// The first word of the value, in a comment of the form `key: value` or `key = value`.
fn setting(comment: &str, key: &str) -> Option<String> {
    let (name, value) = comment.split_once([':', '='])?;
    let value = name.trim().eq_ignore_ascii_case(key).then_some(value)?;
    value.split(is_padding).find(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The columns that a comment names, as in `# columns: id frame x y`.
fn legend(comment: &str) -> Option<Columns> {
    let list = comment.rsplit(':').next()?;
    let separator = table::separator(list);
    let names = table::split(list, separator).into_iter().map(String::from).collect();
    // Prose may hold the four words too, but does not start with one.
    Columns::from_names(&join_units(names, separator)).ok().filter(|own| own.places.contains(&0))
}

/// Keeps a unit with its name where spaces separate both, as in `x [cm] y (in cm)`.
fn join_units(mut names: Vec<String>, separator: char) -> Vec<String> {
    names.dedup_by(|word, name| {
        let is_open = name.contains(['(', '[']) && !name.contains([')', ']']);
        let is_unit = separator == '\t' && (is_open || word.starts_with(['(', '[']));
        if is_unit {
            name.extend([" ", word]);
        }
        is_unit
    });
    names
}

/// How many fields there are before the empty ones that a spreadsheet leaves at the end.
fn filled(fields: &[String]) -> usize {
    fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

/// A line without its comment, unless nothing but empty fields is left.
fn content(line: Line) -> Option<Line> {
    if comment(line.text).is_some() {
        return None;
    }
    // `Frame #` in a header starts no comment.
    let end = line.text.match_indices('#').map(|(at, _)| at).find(|&at| {
        let before = &line.text[..at];
        comment(&line.text[at..]).is_some()
            && before.ends_with(char::is_whitespace)
            && before.trim_end().ends_with(|c: char| c.is_ascii_digit())
            && before.matches('"').count().is_multiple_of(2)
    });
    let text = line.text[..end.unwrap_or(line.text.len())].trim_end();
    text.contains(|c| !is_padding(c)).then_some(Line { text, ..line })
}

fn comment(line: &str) -> Option<&str> {
    // A spreadsheet puts quotes around a comment that has a separator in it.
    let comment = line.trim_start_matches('"').strip_prefix('#')?;
    // And a cell of `#N/A` must not make its row vanish.
    let errors = ["N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?"];
    let is_cell = errors.iter().any(|error| comment.starts_with(error));
    (!is_cell).then(|| comment.trim_matches(|c| c == '#' || is_padding(c)))
}

fn is_padding(c: char) -> bool {
    c == '"' || c.is_whitespace() || SEPARATORS.contains(&c)
}
