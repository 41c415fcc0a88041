add_dependencies(ppu_test cellar)
