module

public import Hunt.Export.Statement
