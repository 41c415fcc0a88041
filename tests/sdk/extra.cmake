add_dependencies(sdk_test cellar spu_sdk)
