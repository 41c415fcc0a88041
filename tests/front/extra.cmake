add_dependencies(front_test cellar spu_sdk)
