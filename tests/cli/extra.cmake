add_dependencies(cli_test cellar spu_sdk)
