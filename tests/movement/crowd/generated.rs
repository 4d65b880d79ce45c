//! A quick share of the generated scenes. The `crowd` example judges and films any seeds.

use crate::common::scenes::crowds::generated::Kind;

macro_rules! kinds {
    ($($name:ident: $kind:ident, $count:literal;)*) => {$(
        #[test]
        fn $name() {
            for seed in 0..$count {
                assert_eq!(Kind::$kind.scene(seed).judge(|_| {}), [], "seed {seed}");
            }
        }
    )*};
}

kinds! {
    squads_cross_a_field: Field, 40;
    a_lone_agent_finds_its_way: Lone, 150;
    agents_pass_each_other_in_a_maze: Maze, 60;
    tanks_and_soldiers_swap_sides_through_a_gate: Gate, 12;
    orders_outlast_buildings_that_come_and_go: Edits, 25;
    orders_are_given_again_changed_or_drift: Orders, 25;
    sectors_have_any_size: Sectors, 25;
    squads_cross_a_large_field: Large, 8;
    each_class_keeps_to_its_own_ground: Classes, 25;
    hostile_sides_march_through_waypoints: Marches, 25;
    squads_surround_and_chase: Sieges, 25;
}
