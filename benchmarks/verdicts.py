def verdict(line: str, met: bool) -> bool:
    print(f"  {line}: {'met' if met else 'MISSED'}", flush=True)
    return met
