add_dependencies(cli_test cellar)
