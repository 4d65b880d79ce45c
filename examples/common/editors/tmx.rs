//! A Tiled map in XML, read in one pass. Whatever holds no tiles or objects is skipped unread.

use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};

use super::super::failure::{Failure, quote};
use super::super::text::Text;
use super::objects::{Object, Point};
use super::tiled::Node;

/// Groups are walked by recursion.
const DEEPEST: usize = 100;
const CUT: &str = "the file is cut: it ends before </map>";

type Xml<'a> = quick_xml::Reader<&'a [u8]>;
type Parsed<T> = Result<T, String>;

pub fn read(text: &Text) -> Result<Node, Failure> {
    let mut xml = Xml::from_str(text.content());
    xml.expand_empty_elements(true);
    read_root(&mut xml).map_err(|cause| {
        let before = text.content().bytes().take(xml.buffer_position());
        text.failure_at(1 + before.filter(|&byte| byte == b'\n').count(), cause)
    })
}

fn read_root(xml: &mut Xml) -> Parsed<Node> {
    let root = next_child(xml, &mut String::new())?.ok_or(CUT)?;
    let name = String::from_utf8_lossy(root.name().0);
    if name != "map" && name != "tileset" {
        return Err(format!("it is not a Tiled map: it starts with {}", quote(&name)));
    }
    read_node(xml, &root, 0)
}

fn read_node(xml: &mut Xml, element: &BytesStart, depth: usize) -> Parsed<Node> {
    let mut node = Node {
        r#type: String::from_utf8_lossy(element.name().0).into(),
        name: attribute(element, "name")?,
        orientation: attribute(element, "orientation")?,
        infinite: attribute(element, "infinite")? == "1",
        encoding: attribute(element, "encoding")?,
        compression: attribute(element, "compression")?,
        ..Node::default()
    };
    [node.tilewidth, node.tileheight] = numbers(element, ["tilewidth", "tileheight"])?;
    [node.width, node.height] = numbers(element, ["width", "height"])?;
    [node.offsetx, node.offsety] = numbers(element, ["offsetx", "offsety"])?;
    [node.x, node.y] = numbers(element, ["x", "y"])?;
    while let Some(child) = next_child(xml, &mut node.data)? {
        let mut inner = || read_node(xml, &child, depth + 1);
        match child.name().0 {
            _ if depth > DEEPEST => return Err(format!("groups are over {DEEPEST} deep")),
            b"group" | b"objectgroup" => node.layers.push(inner()?),
            b"layer" => node.layers.push(Node { r#type: "tilelayer".into(), ..inner()? }),
            b"chunk" => node.chunks.push(inner()?),
            b"data" => {
                let Node { encoding, compression, data, chunks, .. } = inner()?;
                node = Node { encoding, compression, data, chunks, ..node };
            }
            b"object" => match read_object(xml, &child)? {
                Ok(object) => node.objects.push(object),
                Err(cause) => node.omission = Some(format!("in an object, {cause}")),
            },
            // With no encoding the tiles are elements, which are gathered as CSV.
            b"tile" => {
                node.data += &format!("{},", numbers::<u32, 1>(&child, ["gid"])?[0]);
                skip(xml, &child)?;
            }
            _ => skip(xml, &child)?,
        }
    }
    Ok(node)
}

/// Opens the open element's next child, or else closes it. The text on the way is added to `text`.
fn next_child<'a>(xml: &mut Xml<'a>, text: &mut String) -> Parsed<Option<BytesStart<'a>>> {
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(child) => return Ok(Some(child)),
            Event::End(_) => return Ok(None),
            Event::Text(part) => *text += &part.unescape().map_err(damaged)?,
            Event::CData(part) => *text += &String::from_utf8_lossy(&part),
            Event::Eof => return Err(CUT.into()),
            _ => {}
        }
    }
}

fn skip(xml: &mut Xml, element: &BytesStart) -> Parsed<()> {
    match xml.read_to_end(element.name()) {
        Err(quick_xml::Error::UnexpectedEof(_)) => Err(CUT.into()),
        other => other.map(drop).map_err(damaged),
    }
}

/// Damaged XML stops the map, but a bad value spoils only the object.
fn read_object(xml: &mut Xml, element: &BytesStart) -> Parsed<Parsed<Object>> {
    let mut object = object(element);
    while let Some(child) = next_child(xml, &mut String::new())? {
        object = object.and_then(|object| with_shape(object, &child));
        skip(xml, &child)?;
    }
    Ok(object)
}

fn object(element: &BytesStart) -> Parsed<Object> {
    let names = ["x", "y", "width", "height", "rotation"];
    let [x, y, width, height, rotation] = numbers(element, names)?;
    let ([gid], template) = (numbers(element, ["gid"])?, attribute(element, "template")?);
    Ok(Object { x, y, width, height, rotation, gid, template, ..Object::default() })
}

fn with_shape(mut object: Object, child: &BytesStart) -> Parsed<Object> {
    let point = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
        point.map(|(x, y)| Point { x, y }).ok_or_else(|| format!("{} is not a point", quote(text)))
    };
    let points =
        || attribute(child, "points")?.split_whitespace().map(point).collect::<Result<_, _>>();
    match child.name().0 {
        b"ellipse" => object.ellipse = true,
        b"capsule" => object.capsule = true,
        b"point" => object.point = true,
        b"text" => object.text = Some(serde::de::IgnoredAny),
        b"polygon" => object.polygon = points()?,
        b"polyline" => object.polyline = points()?,
        _ => {}
    }
    Ok(object)
}

fn damaged(error: impl std::error::Error) -> String {
    format!("the XML is damaged: {:.100}", error.to_string())
}

/// Empty if it is missing.
fn attribute(element: &BytesStart, name: &str) -> Parsed<String> {
    let found = element.try_get_attribute(name).map_err(damaged)?;
    Ok(found.map_or(Ok("".into()), |found| found.unescape_value()).map_err(damaged)?.into())
}

/// Each is 0 if it is missing.
fn numbers<T: FromStr + Default + Copy, const N: usize>(
    element: &BytesStart,
    names: [&str; N],
) -> Parsed<[T; N]> {
    let mut values = [T::default(); N];
    for (value, name) in values.iter_mut().zip(names) {
        let text = attribute(element, name)?;
        let bad = |_| format!("the {name} {} is not a valid number", quote(&text));
        if !text.trim().is_empty() {
            *value = text.trim().parse().map_err(bad)?;
        }
    }
    Ok(values)
}
