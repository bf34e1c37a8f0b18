# Generated from schemas/ by `nox -s codegen`. Do not edit.
