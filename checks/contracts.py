"""import-linter contracts that apply to the shipped source and ignore test modules."""

import sys

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output
from importlinter.contracts.acyclic_siblings import AcyclicSiblingsContract
from importlinter.contracts.layers import LayersContract


def remove_test_modules(graph: ImportGraph) -> ImportGraph:
    for module in list(graph.modules):
        if module.endswith(("_test", ".conftest")) or "testing" in module.split("."):
            graph.remove_module(module)
    return graph


class ShippedLayers(LayersContract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        return super().check(remove_test_modules(graph), verbose)


class ShippedAcyclic(AcyclicSiblingsContract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        return super().check(remove_test_modules(graph), verbose)


class Dependencies(Contract):
    """`package` may import only itself, the `allowed` packages, and standard modules not in `banned`."""

    package = fields.StringField()
    allowed = fields.SetField(subfield=fields.StringField())
    banned = fields.SetField(subfield=fields.StringField())
    # each is "subpackage -> package"
    extras = fields.SetField(subfield=fields.StringField(), required=False)

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        graph, allowed = (
            remove_test_modules(graph),
            {self.package, *self.allowed, *sys.stdlib_module_names} - self.banned,
        )
        violations = [
            f"{module} -> {imported}"
            for module in sorted({self.package, *graph.find_descendants(self.package)})
            for imported in graph.find_modules_directly_imported_by(module)
            if imported.split(".")[0] not in allowed
            and f"{'.'.join(module.split('.')[:2])} -> {imported}" not in (self.extras or ())
        ]
        return ContractCheck(kept=not violations, metadata={"violations": violations})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for violation in check.metadata["violations"]:
            output.print_error(violation)
