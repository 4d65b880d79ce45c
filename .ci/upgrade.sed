# The steps in CHANGELOG.md that rewrite a call, for .ci/released. A release empties this file.
s/\.add_bomb\((.*), ([^,]+)\)/.add(Hazard::bomb(\1), \2)/
s/\.add_slime\((.*), ([^,]+)\)/.add(Hazard::slime(\1), \2)/
s/\.insert_area\((.*), ([^,]+), ([^,]+)\)/.insert(Zone::new(\1).for_groups(\2), \3)/
