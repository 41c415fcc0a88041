add_dependencies(cell_sdk_test cellar cell_sdk)
