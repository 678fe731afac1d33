// Asks rustc which build of everprof it can work with.

#ifndef EVERPROF_TOOLCHAIN_RUSTC_H
#define EVERPROF_TOOLCHAIN_RUSTC_H

#include "recipe.h"

/// Chooses the recipe's build, unless it has one, and says in the recipe
/// whether rustc is to load the plugin. Fails if rustc's profiles would not
/// fit: Rust objects do not name their raw version, so no link error would show
/// that.
void fit_to_rustc(struct recipe *recipe, struct installation installation);

#endif
