# lv2 gives a thread four arguments. newlib's start-up code keeps three across the constructors, and saves the fourth
# under the name of what Linux passes there. This runs last in _init, and brings it back.
	.section .init, "ax"
	lqr $6, __ea_local_store
