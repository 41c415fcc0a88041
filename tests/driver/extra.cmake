add_dependencies(driver_test cellar spu_sdk)
