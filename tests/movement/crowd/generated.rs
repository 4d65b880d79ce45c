//! A quick share of the generated scenes. The `crowd` example judges and films any seeds.

use crate::common::scenes::crowds::generated::Kind;

macro_rules! kinds {
    ($($name:ident: $kind:ident, $seeds:expr;)*) => {$(
        #[test]
        fn $name() {
            for seed in $seeds {
                assert_eq!(Kind::$kind.scene(seed).judge(|_| {}), [], "seed {seed}");
            }
        }
    )*};
}

kinds! {
    squads_cross_a_field: Field, 0..40;
    a_lone_agent_finds_its_way: Lone, 0..150;
    agents_pass_each_other_in_a_maze: Maze, 0..60;
    tanks_and_soldiers_swap_sides_through_a_gate: Gate, 0..12;
    orders_outlast_buildings_that_come_and_go: Edits, 0..25;
    orders_are_given_again_changed_or_drift: Orders, 0..25;
    sectors_have_any_size: Sectors, 0..25;
    squads_cross_a_large_field: Large, 0..8;
    each_class_keeps_to_its_own_ground: Classes, 0..25;
    hostile_sides_march_through_waypoints: Marches, 0..25;
    squads_surround_and_chase: Sieges, 0..25;
}

// These are too rare to be among the first seeds.
kinds! {
    a_straggler_makes_up_a_waypoint: Marches, [1291, 4121, 7236];
    a_waypoint_is_passed_though_holders_lengthen_the_next_leg: Marches, [5625];
    one_who_is_wedged_between_two_enemies_backs_out_or_waits: Marches, [901, 1433, 4596, 8870];
    one_who_is_shut_in_far_from_its_place_waits: Marches, [1023];
    a_ring_from_wall_to_wall_lets_the_last_in: Sieges, [2165, 4248, 4899];
    mud_is_entered_at_the_very_edge_of_a_sector: Classes, [2000];
    a_goal_beside_a_wall_does_not_hide_a_shortcut: Lone, [4769];
}
