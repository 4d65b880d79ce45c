//! Removes from rustdoc's JSON the names that no program can write.

use std::collections::HashSet;

use serde_json::{Value, json};

/// `public` holds the ids of the items that can be reached from the crate's root.
pub fn remove(json: &mut Value, public: impl Iterator<Item = u64>) {
    let mut nameable: HashSet<u64> = public.collect();
    for (id, summary) in json["paths"].as_object_mut().into_iter().flatten() {
        if summary["crate_id"] != 0 {
            nameable.extend(id.parse::<u64>());
            // `core::iter::traits::iterator::Iterator` is written `core::iter::Iterator`.
            if let Some([root, module, _, .., name]) = summary["path"].as_array().map(Vec::as_slice)
                && (root == "core" || root == "alloc")
            {
                summary["path"] = json!([root, module, name]);
            }
        }
    }
    let names = Names { nameable };
    if let Some(index) = json["index"].as_object_mut() {
        index.retain(|_, item| {
            let block = &item["inner"]["impl"];
            !names.mentions_private(&block["trait"]) && !names.mentions_private(&block["for"])
        });
    }
    names.prune(&mut json["index"]);
}

struct Names {
    nameable: HashSet<u64>,
}

impl Names {
    /// Whether `value` is itself the path of a private type or trait.
    fn is_private(&self, value: &Value) -> bool {
        value["path"].is_string()
            && value["id"].as_u64().is_some_and(|id| !self.nameable.contains(&id))
    }

    fn mentions_private(&self, value: &Value) -> bool {
        match value {
            Value::Array(values) => values.iter().any(|value| self.mentions_private(value)),
            Value::Object(fields) => {
                self.is_private(value) || fields.values().any(|value| self.mentions_private(value))
            }
            _ => false,
        }
    }

    /// Drops private bounds, and turns any other private type into `_`.
    fn prune(&self, value: &mut Value) {
        if self.is_private(&value["resolved_path"]) {
            *value = json!("infer");
        }
        match value {
            Value::Array(values) => values.iter_mut().for_each(|value| self.prune(value)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    match (name.as_str(), field.as_array_mut()) {
                        ("where_predicates", Some(clause)) => self.prune_where_clause(clause),
                        ("bounds", Some(bounds)) => {
                            bounds.retain(|bound| !self.is_private(&bound["trait_bound"]["trait"]));
                        }
                        _ => {}
                    }
                    self.prune(field);
                }
            }
            _ => {}
        }
    }

    fn prune_where_clause(&self, clause: &mut Vec<Value>) {
        fn parameter(predicate: &Value) -> Option<&str> {
            predicate["bound_predicate"]["type"]["generic"].as_str()
        }
        // Such a clause lists the types of private fields. Only its bounds on parameters bind a
        // user.
        if clause.iter().any(|predicate| self.mentions_private(predicate)) {
            clause.retain(|predicate| parameter(predicate).is_some());
        }
        // An auto trait's clause comes in the order of the private fields.
        clause.sort_by(|a, b| parameter(a).cmp(&parameter(b)));
    }
}
