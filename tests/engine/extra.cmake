add_dependencies(engine_test cellar)
