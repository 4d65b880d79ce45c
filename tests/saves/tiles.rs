//! The saves of hexagons, worlds that wrap, components and a flow field's goals. The answers follow
//! from the fixtures' JSON by arithmetic.

use crate::answers::{Answers, name};
use crate::common::plays::Play;
use crate::common::plays::tiles::{Cylinder, FlatHexagons, Islands, PricedField, Torus};
use crate::format::opens_whole;
use sectorgrid::{ComponentChange, Components, FlowGoal, Search, prelude::*};
use serde::de::DeserializeOwned;

impl Answers for Cylinder {
    fn check_answers(self) {
        assert_eq!(
            (self.layout().coord_of([-3.0, 10.1]), self[[-2, 0]]),
            (Some([17, 0].into()), 0)
        );
        let mut search = Search::new();
        search.outward(&self, [[17, 1]], |&cost| cost).for_each(drop);
        let distances =
            [[0, 0], [0, 1]].map(|at| format!("{:.3}", search.distance_to(at).unwrap()));
        assert_eq!(distances, ["2.300", "3.450"]);
    }
}

impl Answers for FlatHexagons {
    fn check_answers(self) {
        assert_eq!(
            [[10.8, 2.5], [10.8, 11.5], [26.4, 37.5]].map(|at| self.count_at(at)),
            [1, 0, 2]
        );
    }
}

impl Answers for Torus {
    fn check_answers(self) {
        assert_eq!(self.influence_at([-1.0, -1.0]), 387);
        assert_eq!(self.lowest([4.0, 5.0], 13.0), Some((Coord::new(4, 1), -52)));
    }
}

fn sizes(components: &Components) -> String {
    let sizes = components.ids().map(|id| format!("{}: {}", name(id), components.size(id)));
    sizes.collect::<Vec<_>>().join(", ")
}

impl Answers for Components {
    fn check_answers(self) {
        assert_eq!(sizes(&self), "1v1: 3, 3v1: 20, 4v3: 3, 5v3: 5");
        let [from, part] = [[19, 0], [3, 2]].map(|at| self.id_of(at).unwrap());
        assert_eq!(self.changes(), [ComponentChange::Split { from, part }]);
    }
}

impl Answers for Islands {
    fn check_answers(mut self) {
        assert_eq!(sizes(&self.0), "1v3: 9, 7v5: 1, 8v3: 4");
        let [from, into] = [[2, -2], [0, 0]].map(|at| self.0.id_of(at).unwrap());
        assert_eq!(
            self.0.changes()[1],
            ComponentChange::Merged { from, into, sectors: 3, total: 8 }
        );
        let mut land = SparseGrid::new([1.0; 2]).unwrap();
        land.insert([99, 99], ());
        self.0.update(&land, [[99, 99]], |()| true).unwrap();
        assert_eq!(name(self.0.id_of([99, 99]).unwrap()), "6v3");
    }
}

impl Answers for PricedField {
    fn check_answers(self) {
        let way = |at| format!("{:?} {:.3}", self.0.goal_at(at), self.0.distance_at(at).unwrap());
        assert_eq!([[4.0, 15.0], [20.0, 5.0]].map(way), ["Some(2) 8.358", "Some(3) 38.182"]);
    }
}

#[test]
fn a_goal_comes_back_bit_for_bit() {
    let goal = FlowGoal::new([0.1, -7.0]).with_cost(7.038_531e-26);
    assert_eq!(opens_whole(3, "goal-value", || goal), [goal; 2]);
}

#[test]
fn the_goals_of_an_earlier_field_are_numbered_in_order_and_cost_nothing() {
    for save in [include_str!("fixtures/1/flow.json"), include_str!("fixtures/2/bounded-flow.json")]
    {
        let field: FlowField = serde_json::from_str(save).unwrap();
        let goals = serde_json::from_str::<serde_json::Value>(save).unwrap()["goals"].take();
        let goals: Vec<Coord> = serde_json::from_value(goals).unwrap();
        let centres = goals.iter().map(|&goal| field.layout().sector_centre(goal)).enumerate();
        let mut open = centres.filter(|&(_, at)| field.distance_at(at).is_some()).peekable();
        assert!(open.peek().is_some());
        assert!(
            open.all(|(n, at)| (field.goal_at(at), field.distance_at(at)) == (Some(n), Some(0.0)))
        );
    }
}

#[test]
fn a_grid_opens_only_on_its_own_kind_of_layout() {
    fn opens<T: DeserializeOwned>((binary, text): &(Vec<u8>, String)) -> bool {
        postcard::from_bytes::<T>(binary).is_ok() || serde_json::from_str::<T>(text).is_ok()
    }
    fn save<P: Play>() -> (Vec<u8>, String) {
        (postcard::to_stdvec(&P::start()).unwrap(), serde_json::to_string(&P::start()).unwrap())
    }
    let saves =
        [save::<Grid<CrowdSector>>(), save::<FlatHexagons>(), save::<Torus>(), save::<Cylinder>()];
    let kinds =
        [opens::<Grid<CrowdSector>>, opens::<FlatHexagons>, opens::<Torus>, opens::<Cylinder>];
    for (own, save) in saves.iter().enumerate() {
        assert!(kinds.iter().enumerate().all(|(kind, opens)| opens(save) == (kind == own)));
    }
}

#[test]
fn a_save_that_cannot_wrap_or_whose_ids_do_not_fit_is_refused() {
    fn complaint<T: DeserializeOwned>(save: &str, from: &str, to: &str) -> String {
        serde_json::from_str::<T>(&save.replacen(from, to, 1)).err().unwrap().to_string()
    }
    let (cylinder, rooms) =
        (include_str!("fixtures/3/cylinder.json"), include_str!("fixtures/3/rooms.json"));
    assert!(
        complaint::<Cylinder>(cylinder, "[true,false]", "[true,true]").contains("cannot wrap in y")
    );
    assert!(
        complaint::<Components>(rooms, "[true,false]", "[true,true]").contains("cannot wrap in y")
    );
    for sector in [r#"{"x":2,"y":0}"#, r#"{"x":0,"y":0}"#] {
        let message = complaint::<Components>(rooms, r#"{"x":10,"y":0}"#, sector);
        assert!(message.contains("its ids do not name the components once each"), "{message}");
    }
}
