//! The unit of x and y, from the flags, the columns' names or a comment's prose, in that order.

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::columns::Columns;
use super::format::{Format, comment, legend};

/// Lengths that are not converted, and must not be taken for metres.
const OTHER_LENGTHS: &str = "px pixel pixels ft feet inches dm km";
/// What prose calls x and y, and the words that may stand between those and their unit.
const SUBJECTS: &str = "x y z xy xyz coordinate coordinates coords position positions trajectory \
                        trajectories unit units data values all others";
const LINKS: &str = "in is are given measured stored";

/// Its value is how many make a metre.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Unit {
    M = 1,
    Cm = 100,
    Mm = 1000,
}

impl Unit {
    fn named(word: &str) -> Option<Self> {
        let stem = word.trim_end_matches('s');
        match (word, stem.strip_suffix("metre").or(stem.strip_suffix("meter"))) {
            ("m", _) | (_, Some("")) => Some(Self::M),
            ("cm", _) | (_, Some("centi" | "zenti")) => Some(Self::Cm),
            ("mm", _) | (_, Some("milli")) => Some(Self::Mm),
            _ => None,
        }
    }
}

pub fn is_length(word: &str) -> bool {
    Unit::named(word).is_some() || is_among(OTHER_LENGTHS, word)
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// For x and for y, unless nothing states them.
pub fn stated(
    text: &Text,
    format: &Format,
    columns: &Columns,
    given: Option<&Columns>,
    unit: Option<Unit>,
) -> Result<Option<[Unit; 2]>, Failure> {
    let by_flag = given.map_or(Ok(None), |given| convert(given.units()));
    let by_flag = by_flag.map_err(|cause| Failure::new(format!("--columns: {cause}")))?;
    match (unit.map(|unit| [unit; 2]), by_flag) {
        (Some(a), Some(b)) if a != b => return Err(Failure::new("--unit and --columns disagree")),
        (Some(units), _) | (_, Some(units)) => return Ok(Some(units)),
        (None, None) => {}
    }
    // Comments among the rows count too, since the parts of a joined file may differ.
    let notes = || {
        text.lines().filter_map(|line| {
            let title = (line.number < format.first_row.number).then_some(line.text);
            Some((line.number, comment(line.text).or(title)?))
        })
    };
    let in_header = Columns { places: columns.places, names: format.names() }.units();
    let header = format.header.map(|line| (line.number, in_header));
    let legends = notes().filter_map(|(line, note)| Some((line, legend(note)?.units())));
    match agreed(text, legends.chain(header))? {
        None => agreed(text, notes().map(|(line, note)| (line, [in_prose(note), None]))),
        named => Ok(named),
    }
}

/// What these lines say, if none says otherwise.
fn agreed(
    text: &Text,
    lines: impl Iterator<Item = (usize, [Option<String>; 2])>,
) -> Result<Option<[Unit; 2]>, Failure> {
    let mut first = None;
    for (line, names) in lines {
        let fail =
            |cause| text.failure_at(line, format!("{cause}: give the right one with --unit"));
        let Some(units) = convert(names).map_err(fail)? else { continue };
        let &mut (first_line, first_units) = first.get_or_insert((line, units));
        if units != first_units {
            return Err(fail(format!("this line and line {first_line} state different units")));
        }
    }
    Ok(first.map(|(_, units)| units))
}

/// One unit serves both axes, as in `x y (cm)`.
fn convert([x, y]: [Option<String>; 2]) -> Result<Option<[Unit; 2]>, String> {
    let unit = |name: &String| {
        Unit::named(name).ok_or_else(|| format!("the unit {} is not m, cm or mm", quote(name)))
    };
    let both = x.as_ref().or(y.as_ref()).zip(y.as_ref().or(x.as_ref()));
    both.map(|(x, y)| Ok([unit(x)?, unit(y)?])).transpose()
}

/// `cm` from `X,Y,Z: the coordinates (in cm)` or `unit: cm`. Nothing comes from `position error in
/// cm`, `height unit: cm` or `x in cm/s`, nor from `cm to m`, which may be done or still to do.
fn in_prose(note: &str) -> Option<String> {
    note.to_lowercase().split(';').find_map(|clause| {
        let words = words(clause);
        let at = (1..words.len()).find(|&at| is_length(words[at]))?;
        let says = |list| words[..at].iter().any(|word| is_among(list, word));
        let phrase = words[..at].split(|&word| word == "of").next()?;
        let subject = phrase.iter().rfind(|word| !is_among(LINKS, word));
        let is_of_another = subject.is_some_and(|word| !is_among(SUBJECTS, word))
            || words[at - 1] == "z"
            || says("z height camera geometry") && !says("x y xy xyz");
        let is_amount = |word: &&str| is_among("s per", word) || word.parse::<u32>().is_ok();
        let has_amount = words.get(at + 1).is_some_and(is_amount) || is_amount(&words[at - 1]);
        let converts = words.array_windows().any(|&[word, next]| word == "to" && is_length(next));
        (!is_of_another && !has_amount && !converts).then(|| words[at].into())
    })
}
