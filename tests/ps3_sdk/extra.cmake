add_dependencies(ps3_sdk_test cellar ps3_sdk)
