"""What a job returns."""


class Report(dict):  # type: ignore[type-arg]
    """What became of every record. It is the JSON of --report, and its keys are attributes too."""

    read: int
    written: int
    rejected: int
    filtered: int
    duplicates: int
    empty: int
    skipped: int

    def __getattr__(self, name: str) -> object:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def _rows(self) -> list[tuple[str, str]]:
        """The counts that are not 0, and the first few outputs."""
        most = 10
        rows = []
        for name, value in self.items():
            if isinstance(value, dict):
                rows += [(f"{name} {part}", f"{count:,}") for part, count in value.items()]
            elif isinstance(value, int) and (value or name in ("read", "written")):
                rows.append((name, f"{value:,}"))
        outputs = self["outputs"]
        rows += [(f"in {output['path']}", f"{output['records']:,}") for output in outputs[:most]]
        return rows + [("more files", f"{len(outputs) - most:,}")] * (len(outputs) > most)

    def __repr__(self) -> str:
        return "<Report: " + ", ".join(f"{count} {name}" for name, count in self._rows()) + ">"

    def _repr_html_(self) -> str:
        import html  # only a notebook needs it, and importing riffle must be quick

        cells = (f"<td>{count}</td><th>{html.escape(name)}</th>" for name, count in self._rows())
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
